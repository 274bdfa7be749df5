import asyncio

from callnext import Agent, Usage
from callnext.testing import FakeNext, request_for


def test_only_text(work):
    """reply_of joins the text, and skips the Usage"""
    stream = FakeNext("Good ", "morning.", Usage(5, 2))(request_for("Hello"))
    got = asyncio.run(work.reply_of(stream))
    assert got == "Good morning.", (
        f"Gave `reply_of` two Texts and a Usage. It returned {got!r}, not 'Good morning.'."
    )


def test_echo(work):
    """echo says the customer's words back"""
    for prompt in ("Where is my bag?", "Two seats"):
        got = asyncio.run(Agent(work.echo).run(prompt)).text
        assert got == f"You said: {prompt}", (
            f'Sent "{prompt}". The reply was "{got}", not "You said: {prompt}". '
            "The customer's words are in `request.text`."
        )
