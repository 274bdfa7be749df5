import asyncio
import json
from contextlib import aclosing
from unittest import TestCase

from desk_store import Store

from callnext import Agent
from callnext.testing import FakeNext


def test_framing(work):
    """Any text stays inside its event"""
    for text in ("You fly at 9.\n\nYour hotel is the Tejo.", 'Say "hi".\r'):
        got = work.event("text", text)
        forms = (json.dumps(text), json.dumps(text, ensure_ascii=False))
        assert got in [f"event: text\ndata: {each}\n\n" for each in forms], (
            f"The text was {text!r}, and your event was {got!r}. Expected one line of data, "
            f"{forms[0]}, and then the blank line."
        )


def test_leaving(work):
    """A turn is saved when its reader leaves"""
    store, key = Store(":memory:"), ("kim", "trip")
    agent = Agent(FakeNext("You fly ", "at 9."))

    async def leave():
        async with aclosing(work.endpoint(agent, store, key, "When?")) as run:
            await anext(run)

    asyncio.run(leave())
    saved = [each.text for each in store.read(key).messages]
    assert saved == ["When?", "You fly "], (
        f'Kim sent "When?", read "You fly " and left. The saved session holds {saved}. '
        "The run must be closed while the store's `with` block is still open."
    )


def answer(work):
    error = ConnectionError("No answer from postgres://desk:hunter2@db")
    agent = Agent(FakeNext("You fly ", error))

    async def read():
        return [each async for each in work.endpoint(agent, "When?")]

    return asyncio.run(read())


def test_errors__hidden(work):
    """Kim learns only that there was an error"""
    got = answer(work)
    assert "hunter2" not in str(got) and got[-1][0] == "error", (
        f'Sent "When?", and the run failed. Kim got {got}. '
        'Expected it to end with ("error", "").'
    )


def test_errors__logged(work):
    """The exception is in the log"""
    with TestCase().assertLogs() as log:
        work.logging.info("The check begins.")
        answer(work)
    assert "hunter2" in str(log.output), (
        "The run failed, and the exception is not in the log, so you could never fix it. "
        'Call logging.exception("A turn failed.") in the `except` block.'
    )
