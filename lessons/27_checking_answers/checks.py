import asyncio

from callnext import (
    Agent,
    Message,
    ModelError,
    Refusal,
    Session,
    Stopped,
    Text,
    ToolCall,
    Usage,
    compose,
)
from callnext.models import ScriptedModel
from callnext.testing import FakeNext, every_cut, request_for, run_layer
from callnext_tutor.checking import rules

UNSURE = "I could not confirm that price. Please ask our staff."
PROMPT = "What does it cost?"


def looked_up(*results, prompt=PROMPT, status="ok"):
    """A turn so far: the prompt, and a tool call for each of these results."""
    messages = [Message("user", prompt)]
    for number, text in enumerate(results):
        call = ToolCall(f"call_{number}", "get_fare", {})
        messages.append(Message("assistant", "", (call,)))
        messages.append(Message("tool", text, (), call.id, status))
    return messages


def play(work, messages, *reply):
    model = FakeNext(*reply)
    request = request_for(PROMPT).replace(messages=messages)
    response = run_layer(work.grounded, request, model)
    assert model.calls == 1, (
        f"Your guard used `call_next` {model.calls} times for one request. Expected once."
    )
    assert list(model.requests[0].messages) == messages, (
        "Your guard changed the messages. Give the request to `call_next` as it came."
    )
    return response


def story(messages, chunks):
    results = [each.text for each in messages if each.role == "tool"]
    return f'The tool results were {results}, and the model wrote "{"|".join(chunks)}".'


def text_of(updates):
    return "".join(each.text for each in updates if isinstance(each, Text))


def expect_passed(work, messages, *chunks, why):
    response = play(work, messages, *chunks)
    assert not response.refused and response.text == "".join(chunks), (
        f'{story(messages, chunks)} The customer got "{response.text}". '
        f"Expected the reply unchanged. {why}"
    )


def expect_refused(work, messages, *chunks, why):
    updates = play(work, messages, *chunks).updates
    refusals = [each.text for each in updates if isinstance(each, Refusal)]
    assert refusals == [UNSURE], (
        f"{story(messages, chunks)} Expected one Refusal(UNSURE), and got {refusals or 'none'}. {why}"
    )
    assert not text_of(updates), (
        f'{story(messages, chunks)} You refused, but "{text_of(updates)}" went out too, and a '
        "customer who streams has read it. Yield Text only after you have checked the whole reply."
    )


def test_amounts_need_a_source(work):
    """A reply passes only if a tool gave each of its amounts"""
    fares = looked_up("Lisbon is $420, and a bag is $35.", "Porto is $180.")
    why = "No tool gave that amount."
    expect_refused(work, fares, "It is $99.", why=why)
    expect_refused(work, looked_up(), "It is $420.", why=why)
    why = "Collect every amount of every result."
    for reply in ("It is $420.", "It is $180.", "$35, $180 and $35 again."):
        expect_passed(work, fares, reply, why=why)
    why = "One amount with no source is enough to refuse, wherever it stands."
    for reply in ("$420, or $99 today.", "$99, down from $420."):
        expect_refused(work, fares, reply, why=why)
    why = "A reply with no amount needs no source."
    for messages in (fares, looked_up()):
        expect_passed(work, messages, "Gate 12 opens at 9.", why=why)


def test_compares_values(work):
    """Amounts are compared by value"""
    why = "Those are different amounts. Compare whole numbers with their cents, and not text."
    for given, said in (
        ("$140", "$40"),
        ("$400", "$40"),
        ("$40.50", "$40"),
        ("$40", "$40.50"),
        ("$1,200", "$200"),
        ("Seat 40", "$40"),
    ):
        expect_refused(work, looked_up(given), f"It is {said}.", why=why)
    why = "Those are one amount. Take out the commas, and make each a Decimal."
    for given, said in (
        ("$40.00", "$40"),
        ("$40.5", "$40.50"),
        ("$1200", "$1,200"),
        ("$1,200", "$1200.00"),
    ):
        expect_passed(work, looked_up(given), f"It is {said}.", why=why)
    why = "If you join the results, put a line break between them."
    expect_passed(work, looked_up("Fare: $40", "2 seats"), "$40.", why=why)


def test_only_good_results_are_sources(work):
    """Failed results are no source, and neither are the customer and the model"""
    for status in ("error", "denied", "cancelled"):
        messages = looked_up("No fare of $40.", status=status)
        why = f'That result has the status "{status}". Only "ok" counts.'
        expect_refused(work, messages, "It is $40.", why=why)
    for role in ("user", "assistant", "system"):
        messages = [Message(role, "It is $40."), *looked_up("It is $420.")]
        why = f'Only a message with the role "{role}" had $40, and that is no source.'
        expect_refused(work, messages, "It is $40.", why=why)


def test_this_conversation_counts(work):
    """A result from an earlier turn counts, and one from another conversation does not"""

    async def get_fare():
        return "Rome is $310."

    model = ScriptedModel(ToolCall("call_1", "get_fare", {}), "It is $310.")
    agent = Agent(model, tools=[get_fare], model_middleware=[work.grounded])
    session = Session()
    for prompt in ("How much is Rome?", "How much was that?"):
        response = asyncio.run(agent.run(prompt, session=session))
        assert response.text == "It is $310.", (
            f'Sent "{prompt}". The first turn asks for a tool that gives $310, but the customer got '
            f'"{response.text}". Expected "It is $310." Pass on each ToolCall, and read the '
            "results of all turns from `request.messages`."
        )
    assert asyncio.run(agent.run("Is it $310?")).refused, (
        'Sent "Is it $310?" in a new conversation, where no tool has run, and $310 got through. '
        "Work out the sources for each request, in a local variable."
    )


def test_any_cut(work):
    """It does not matter where the chunks are cut"""
    fares = looked_up("It is $420, or $42.")
    why = "Each | is the end of a chunk. Join the chunks before you look for amounts."
    for chunks in every_cut("Pay $420.", 2):
        expect_passed(work, fares, *chunks, why=why)
    for chunks in every_cut("Pay $420.50.", 2):
        expect_refused(work, fares, *chunks, why=why)


def test_passes_other_updates_on(work):
    """Other updates go on, also when you refuse"""
    call = ToolCall("call_9", "get_fare", {})
    for others in (
        [call, Usage(7, 3)],
        [Stopped("too long"), Usage(7, 3)],
        [Refusal("Not for $5.")],
    ):
        for reply in ("It is $420.", "It is $99."):
            response = play(work, looked_up("$420"), reply, *others)
            got = [u for u in response.updates if not isinstance(u, Text)]
            expected = others + [Refusal(UNSURE)] * ("$99" in reply)
            assert sorted(got, key=repr) == sorted(expected, key=repr), (
                f'The model wrote "{reply}" and sent {others}. Apart from text, you yielded {got}. '
                f"Expected {expected}. Only Text is judged, and only Text is left out."
            )


def test_errors_and_overlapping_runs(work):
    """An error goes on with no text before it, and runs stay apart"""
    rules.passes_errors_on(work.grounded, PROMPT)
    seen = []

    async def read():
        model = FakeNext("It is ", "$4", ModelError("The connection broke."))
        request = request_for(PROMPT).replace(messages=looked_up("$4, $420"))
        try:
            async for update in compose([work.grounded], model)(request):
                seen.append(update)
        except ModelError:
            pass

    asyncio.run(read())
    assert not text_of(seen), (
        f'The model broke off after "It is $4", and the customer read "{text_of(seen)}". '
        "Hold all Text until the reply has ended well."
    )
    replies = {"Hello": ["Good ", "day."], PROMPT: ["It is ", "$9", "9."]}
    rules.keeps_runs_apart(lambda: work.grounded, replies)
