import asyncio
import logging
from contextlib import contextmanager, suppress

from callnext import Agent, Refusal, Text, Usage
from callnext.testing import FakeNext, run_layer


class Outage(Exception):
    pass


@contextmanager
def audit_lines():
    lines, log, handler = [], logging.getLogger("audit"), logging.Handler()
    handler.emit = lambda record: lines.append(record.getMessage())
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield lines
    finally:
        log.removeHandler(handler)


def expect(work, reply, outcome, advice):
    with audit_lines() as lines, suppress(Outage, TimeoutError):
        run_layer(work.audit, "Where is my bag?", FakeNext(*reply))
    did = (
        "raised an error" if isinstance(each, Exception) else f"gave {each!r}"
        for each in reply
    )
    assert lines == ["start", outcome], (
        f"Next {', then '.join(did)}. Your log reads {lines}, not {['start', outcome]}. {advice}"
    )


def test_logs_done(work):
    """An answered run ends with "done" """
    for reply in (["One bag."], ["I refused ", "nothing.", Usage(8, 3)]):
        expect(
            work,
            reply,
            "done",
            "Write the closing line once, when next has ended. It must go to this file's own logger, the one named `log`.",
        )


def test_logs_refused(work):
    """A refused run ends with "refused" alone"""
    for reply in ([Refusal("No.")], ["Well, ", Refusal("No."), Usage(8, 2)]):
        expect(
            work,
            reply,
            "refused",
            "Remember that you saw a Refusal, and log at the end.",
        )


def test_logs_failed(work):
    """A run that raises ends with "failed" alone"""
    for reply in ([Outage()], ["It is ", TimeoutError()]):
        advice = (
            "An exception skips the lines after the loop, and a `raise` skips those after the `try`. "
            "Note any Exception in an `except`, and log once, in a `finally`."
        )
        expect(work, reply, "failed", advice)
    advice = "Only remember a Refusal. Read on, and log when next has ended."
    expect(work, [Refusal("No."), Outage()], "failed", advice)


def test_changes_nothing(work):
    """Every update and every exception still reaches the caller"""
    reply = (Text("Well, "), Refusal("No."), Usage(8, 2))
    got = run_layer(work.audit, "Hello", FakeNext(*reply)).updates
    assert got == reply, (
        f"Next gave {list(reply)}, and your layer gave {list(got)}. Yield each one, and read to the end."
    )
    fake, seen = FakeNext("It is ", Outage()), []

    async def read():
        async for update in Agent(fake, middleware=[work.audit]).stream(
            "Hello"
        ):
            seen.append(update)

    try:
        asyncio.run(read())
    except Outage:
        assert seen == [Text("It is ")], (
            f"Next gave one chunk and then raised. The caller got {seen} before the error. "
            "Yield each update as it comes."
        )
    else:
        raise AssertionError(
            "Next raised an exception, and the caller never heard of it: half a reply looked "
            "like a whole one. End your `except` block with `raise`."
        )


def test_keeps_runs_apart(work):
    """Runs that overlap get their own outcomes"""

    async def model(request):
        yield Refusal("No.") if request.text == "bad" else Text("Yes.")
        await asyncio.sleep(0)

    async def both():
        agent = Agent(model, middleware=[work.audit])
        await asyncio.gather(agent.run("bad"), agent.run("good"))

    with audit_lines() as lines:
        asyncio.run(both())
    assert sorted(lines) == ["done", "refused", "start", "start"], (
        f"Ran a refused request and an answered one at the same time. Your log reads {lines}. "
        'Expected one "refused" and one "done". Keep the outcome in a local variable.'
    )
