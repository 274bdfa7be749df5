from callnext import Message, Refusal, Text, Usage
from callnext.testing import FakeNext, request_for, run_layer
from callnext_tutor.checking import rules

SIGNATURE = " (Travel Desk)"


def test_tidies_the_request(work):
    """The model gets the tidied request, once"""
    for messy in ("Where  is my   bag?", "  Help!\nTwo seats\tto Oslo "):
        fake, tidy = FakeNext(), " ".join(messy.split())
        run_layer(work.house_style, messy, fake)
        assert fake.calls == 1, (
            f"Sent {messy!r}. Your layer called `call_next` {fake.calls} times, not once. "
            "Each call is a paid answer from the model."
        )
        got = fake.requests[0].text
        assert got != messy, (
            f"Sent {messy!r}. The model got it unchanged, and should get {tidy!r}. "
            "Tidy the spaces between words and at the ends. request.replace(text=...) returns a copy, "
            "and it is the copy that `call_next` must get."
        )
        assert got == tidy, (
            f"Sent {messy!r}. The model got {got!r}, not {tidy!r}. "
            "Leave one space between words, in place of tabs and line breaks too, and none at either end."
        )


def test_keeps_the_rest_of_the_request(work):
    """The agent's instructions still reach the model"""
    fake, instructions = FakeNext(), Message("system", "Answer briefly.")
    run_layer(
        work.house_style,
        request_for("Hi  there", messages=[instructions]),
        fake,
    )
    assert fake.calls and instructions in fake.requests[0].messages, (
        "Sent a request with the agent's instructions in it, and the model did not get them. "
        "Do not build a new request. Change this one with request.replace(text=...)."
    )


def test_calms_the_reply(work):
    """Each "!" in the reply becomes "." """
    for chunks in (
        ["Great news! ", "It is booked!"],
        ["Sold", " out", "!!", " Sorry."],
    ):
        text = run_layer(work.house_style, "Hi", FakeNext(*chunks)).text
        got, calm = (
            text.replace(SIGNATURE, ""),
            "".join(chunks).replace("!", "."),
        )
        assert got == calm, (
            f"The model gave the chunks {chunks}. Signature aside, your layer gave {got!r}, not {calm!r}. "
            "For each Text, yield one new Text in its place."
        )


def test_signs_once(work):
    """The signature comes once, at the end"""
    text = run_layer(
        work.house_style, "Hi", FakeNext("One ", "bag ", "each.")
    ).text
    assert text == "One bag each." + SIGNATURE, (
        f"The model gave three chunks. Your layer gave {text!r}, not {'One bag each.' + SIGNATURE!r}. "
        "Code after the loop runs once, when the reply has ended."
    )


def test_passes_other_updates(work):
    """Other updates pass through"""
    rest = [Usage(12, 3), Refusal("No!")]
    response = run_layer(work.house_style, "Hi", FakeNext("Hello.", *rest))
    others = [
        update for update in response.updates if not isinstance(update, Text)
    ]
    assert others == rest, (
        f"The model gave a Text, and then {rest}. Apart from text, your layer gave {others}. "
        "Yield every update that is not a Text as it is, even a kind that you have not met."
    )


def test_keeps_streaming(work):
    """The first chunk leaves before the reply has ended"""
    rules.keeps_streaming(work.house_style, "Hi")


def test_signs_only_a_whole_reply(work):
    """A reply that is left early, or that fails, is not signed"""
    rules.lets_the_reader_leave(work.house_style, "Hi")
    rules.passes_errors_on(work.house_style, "Hi")
