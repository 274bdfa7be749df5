import asyncio

from callnext import Refusal, Text, Usage, compose
from callnext.models import FILTERED
from callnext.testing import FakeNext, request_for, run_layer
from callnext_tutor.checking import rules

HANDED_OFF = "I can't answer that myself, so a colleague will write to you."


def read_one(work, fake):
    """Be a caller who takes one update and leaves. Gives the tickets then."""

    async def read():
        stream = compose([work.hand_off], fake)(request_for("My arm hurts."))
        await anext(stream, None)
        seen = list(work.TICKETS)
        await stream.aclose()
        return seen

    return asyncio.run(read())


def test_replaces_the_filter(work):
    """The filter's refusal becomes the hand-off"""
    # An equal copy too, as a cache further in might give.
    for reply in ([FILTERED], [Text("First, "), Refusal(FILTERED.text)]):
        response = run_layer(work.hand_off, "I am hurt.", FakeNext(*reply))
        expected = [*reply[:-1], Refusal(HANDED_OFF)]
        assert not (
            FILTERED in response.updates and expected[-1] in response.updates
        ), (
            "The model gave FILTERED, and the caller got both that and your hand-off. "
            "Yield the update itself only in an `else`."
        )
        assert FILTERED not in response.updates, (
            "The model gave an update equal to FILTERED, and it reached the caller. Yield "
            "Refusal(HANDED_OFF) in its place. FILTERED is a whole Refusal, not a str, so test `update == FILTERED`. `is` would miss a copy."
        )
        assert list(response.updates) == expected, (
            f"The model's last update was FILTERED. Your layer gave {list(response.updates)}. "
            "When `update == FILTERED`, yield Refusal(HANDED_OFF) in its place. "
            "It has to be a Refusal, since a Text would be joined to the half reply before it."
        )


def test_opens_one_ticket(work):
    """Each filtered request opens one ticket"""
    prompts = ["I cut my hand.", "Can I pack a Knife?"]
    for prompt in prompts:
        run_layer(work.hand_off, prompt, FakeNext("Well", FILTERED))
    assert prompts == work.TICKETS, (
        f"Sent {prompts}, and the filter blocked both. TICKETS holds {work.TICKETS}. "
        "Append request.text once for each, so that a person knows what was asked."
    )


def test_leaves_the_rest_alone(work):
    """Replies and other refusals pass at once, with no ticket"""
    for reply in (
        (Text("Two "), Text("seats."), Usage(6, 2)),
        (Refusal("I can't help with passwords."),),
        (Text(FILTERED.text),),
    ):
        response = run_layer(work.hand_off, "Hello", FakeNext(*reply))
        assert response.updates == reply and not work.TICKETS, (
            f"The model gave {list(reply)}, which is not the filter. Your layer gave "
            f"{list(response.updates)}, and TICKETS holds {work.TICKETS}. "
            "Hand off only when the whole update equals FILTERED."
        )
    rules.keeps_streaming(work.hand_off, "Hello")


def test_passes_errors_on(work):
    """An error reaches the caller, with no ticket"""
    rules.passes_errors_on(work.hand_off, "Hello")
    assert not work.TICKETS, (
        f'Sent "Hello", and `call_next` raised an error. TICKETS holds {work.TICKETS}. '
        "Only the filter opens a ticket."
    )


def test_keeps_the_usage(work):
    """The cost of a filtered call still arrives"""
    fake = FakeNext("First, ", FILTERED, Usage(30, 4))
    response = run_layer(work.hand_off, "I am hurt.", fake)
    assert response.usage == Usage(30, 4), (
        f"The model gave FILTERED and then Usage(30, 4). The caller counted {response.usage}. "
        "This call has already been paid for, so do not `return`: read the stream to its end."
    )


def test_ticket_comes_first(work):
    """The ticket exists by the time the customer is told"""
    tickets = read_one(work, FakeNext(FILTERED))
    assert tickets == ["My arm hurts."], (
        f"The caller read the refusal and left. At that moment TICKETS held {tickets}, "
        "so nobody would write to her. Append before you yield."
    )
