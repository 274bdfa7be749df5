import asyncio
import logging
from contextlib import contextmanager, suppress

from callnext import Agent, Refusal, Text, Usage
from callnext.testing import FakeNext, run_layer
from callnext_tutor.checking import rules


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
        f"The model {', then '.join(did)}. Your log reads {lines}, not {['start', outcome]}. {advice}"
    )


def test_logs_done(work):
    """An answered run ends with "done" """
    for reply in (["One bag."], ["I refused ", "nothing.", Usage(8, 3)]):
        expect(
            work,
            reply,
            "done",
            "Write the closing line once, when the stream has ended. It must go to this file's own logger, the one named `log`.",
        )


def test_logs_refused(work):
    """A refused run ends with "refused" alone"""
    for reply in ([Refusal("No.")], ["Well, ", Refusal("No."), Usage(8, 2)]):
        expect(
            work,
            reply,
            "refused",
            "A Refusal is an update, and is never raised. Find it with `isinstance(update, Refusal)`, "
            "remember that you saw it, and log at the end.",
        )


def test_logs_failed(work):
    """A run that raises ends with "failed" alone"""
    for reply in ([Outage()], ["It is ", TimeoutError()]):
        advice = (
            "An exception skips the lines after the loop, and a `raise` skips those after the `try`. "
            "Note any Exception in an `except`, and log once, in a `finally`."
        )
        expect(work, reply, "failed", advice)
    advice = (
        "Only remember a Refusal. Read on, and log when the stream has ended."
    )
    expect(work, [Refusal("No."), Outage()], "failed", advice)


def test_changes_nothing(work):
    """Every update and every exception still reaches the caller"""
    reply = (Text("Well, "), Refusal("No."), Usage(8, 2))
    got = run_layer(work.audit, "Hello", FakeNext(*reply)).updates
    assert got == reply, (
        f"The model gave {list(reply)}, and your layer gave {list(got)}. Yield each one, and read to the end."
    )
    rules.keeps_streaming(work.audit, "Hello")
    rules.passes_errors_on(work.audit, "Hello")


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
