"""A fake clock, on which an hour of `asyncio.sleep` and `asyncio.timeout` passes at once."""

import asyncio
import selectors
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run_on_fake_clock(work: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, but when every task is waiting, the clock jumps to the next timer.

    `now()` starts at 0, and gives the same readings on every run. Nothing real is hurried: a
    wait for a socket or for a thread, such as a plain tool's, takes as long as it takes.
    `time.monotonic` and `time.sleep` are left as they are.
    """
    with asyncio.Runner(loop_factory=FakeClockLoop) as runner:
        return runner.run(work)


def now() -> float:
    """Seconds on the running loop's clock, be it fake or real."""
    return asyncio.get_running_loop().time()


class FakeClockLoop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self.clock = Clock()
        super().__init__(self.clock)

    def time(self) -> float:
        return self.clock.seconds

    def run_in_executor(  # type: ignore[override]
        self, executor: Any, func: Callable[..., T], *args: Any
    ) -> asyncio.Future[T]:
        """A pool's threads live on when they are idle, so the clock waits for the job instead."""
        before = set(threading.enumerate())
        job = super().run_in_executor(executor, func, *args)
        self.clock.ignored_threads |= set(threading.enumerate()) - before
        self.clock.jobs.add(job)
        job.add_done_callback(self.clock.jobs.discard)
        return job


class Clock(selectors.DefaultSelector):
    """An idle loop asks its selector to wait until the next timer. This one skips the wait."""

    def __init__(self) -> None:
        super().__init__()
        self.seconds = 0.0
        self.ignored_threads = set(threading.enumerate())
        self.jobs: set[asyncio.Future[Any]] = set()

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        start = time.monotonic()
        if len(self.get_map()) > 1:  # the loop has one socket of its own
            ready = super().select(timeout)
            self.seconds += time.monotonic() - start
            return ready
        if not timeout:
            return super().select(timeout)
        while self.jobs or set(threading.enumerate()) - self.ignored_threads:
            if ready := super().select(0.001):
                return ready
            if time.monotonic() - start >= timeout:
                break
        if not (ready := super().select(0)):
            self.seconds += timeout
        return ready
