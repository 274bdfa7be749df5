import asyncio
from contextlib import aclosing, suppress
from logging import INFO, getLogger
from logging.handlers import BufferingHandler

from callnext import Agent, Text, Usage, collect
from callnext.testing import FakeNext, run_layer
from callnext_tutor.checking import rules


def logged_by(action, *arguments):
    log, kept = getLogger("audit"), BufferingHandler(1000)
    log.setLevel(INFO)
    log.handlers = [kept]
    action(*arguments)
    return [record.getMessage() for record in kept.buffer]


async def leave(work, fake, after):
    agent = Agent(fake, middleware=[work.audit])
    async with aclosing(agent.stream("Any seats?")) as stream:
        for _ in range(after):
            await anext(stream, None)


async def cancel(work, *chunks):
    """Cancel a run once its model has stalled, and say whether that ended the task."""
    stalled = asyncio.Event()

    async def model(request):
        for chunk in chunks:
            yield Text(chunk)
        stalled.set()
        await asyncio.Event().wait()

    agent = Agent(model, middleware=[work.audit])
    task = asyncio.create_task(agent.run("Any seats?"))
    task.add_done_callback(lambda _: stalled.set())
    await stalled.wait()
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task
    return task.cancelled()


def test_logs_abandoned(work):
    """A reader that leaves early is logged as "abandoned" """
    for after in (1, 2):
        fake = FakeNext("Two ", "seats ", "left.")
        try:
            lines = logged_by(asyncio.run, leave(work, fake, after))
        except RuntimeError as error:
            if "ignored GeneratorExit" not in str(error):
                raise
            raise AssertionError(
                "The reader closed the stream, and your layer yielded again. Nobody is left to read it. "
                "Do not yield in `finally`, or after GeneratorExit."
            ) from None
        assert lines == ["abandoned"], (
            f"The reader took {after} of 3 chunks and closed the stream. Your log reads {lines}, not "
            "['abandoned']. "
            + (
                "Log in one place only."
                if len(lines) > 1
                else "Closing raises GeneratorExit at your `yield`. Give it an `except` clause of its own."
            )
        )


def test_logs_cancelled(work):
    """A cancelled run is logged as "cancelled" """
    for chunks in ((), ("Two ", "seats ")):
        lines = logged_by(asyncio.run, cancel(work, *chunks))
        assert lines != ["canceled"], (
            'You logged "canceled". Here the word has a double l.'
        )
        assert lines == ["cancelled"], (
            f"The task was cancelled after {len(chunks)} chunks. Your log reads {lines}, not "
            "['cancelled']. asyncio.CancelledError needs an `except` clause of its own, apart from those for "
            "GeneratorExit and Exception. Log once, on the way out."
        )


def test_stays_cancelled(work):
    """A cancelled task really ends"""
    assert asyncio.run(cancel(work, "Two ")), (
        'The task was cancelled after the chunk "Two ", and yet it returned as if that were the '
        "whole reply. Raise the CancelledError again once you have noted it."
    )


def test_keeps_done_and_failed(work):
    """Finished and failed runs are logged as before"""
    reply, got = (Text("Yes."), Usage(4, 1)), []

    def send(*reply):
        try:
            got.append(run_layer(work.audit, "Hi", FakeNext(*reply)).updates)
        except TimeoutError:
            got.append("the error")

    lines = logged_by(lambda: (send(*reply), send("Ye", TimeoutError())))
    assert lines == ["done", "failed"], (
        "One run finished, and in a second the model raised TimeoutError. "
        f"Your log reads {lines}, not ['done', 'failed']."
    )
    assert got == [reply, "the error"], (
        f"The model gave {reply} in one run, and raised in the second. The caller got {got}. "
        "Yield every update, and raise the error again."
    )


def test_only_watches(work):
    """The reply still streams, and any error is logged and passed on"""
    rules.keeps_streaming(work.audit, "Hi")
    lines = logged_by(rules.passes_errors_on, work.audit, "Hi")
    assert set(lines) == {"failed"}, (
        f'Sent "Hi" several times, and `call_next` raised another kind of error each time. Your log reads {lines}. '
        'Every kind of Exception counts as "failed".'
    )


def test_keeps_runs_apart(work):
    """One customer who leaves does not change another's line"""

    async def overlap():
        agent = Agent(FakeNext("Two ", "seats."), middleware=[work.audit])
        async with aclosing(agent.stream("Any trains?")) as stream:
            await anext(stream, None)
            await leave(work, FakeNext("Two ", "seats."), 1)
            await collect(stream)

    lines = logged_by(asyncio.run, overlap())
    assert lines == ["abandoned", "done"], (
        f'Sent "Any trains?", and meanwhile another customer came and left. Your log reads {lines}, '
        "not ['abandoned', 'done']. Keep each run's word in a local variable."
    )
