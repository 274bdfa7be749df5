"""The fake clock, closed to the two ways in which a layer could still wait in real time."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from callnext.clock import run_on_fake_clock

T = TypeVar("T")


def run_at_once(work: Coroutine[Any, Any, T], learners_names: dict[str, Any]) -> T:
    """Meanwhile `time.sleep` raises, also where the learner imported it by name."""
    real = time.sleep

    def sleep(seconds: float) -> None:
        try:
            asyncio.get_running_loop()
        except RuntimeError:  # another thread, such as a host's watchdog
            return real(seconds)
        raise RuntimeError("time.sleep stops every customer's run. Use `await asyncio.sleep`.")

    async def without_threads() -> T:
        vars(asyncio.get_running_loop())["run_in_executor"] = here_and_now
        return await work

    patched = [names for names in (vars(time), learners_names) if names.get("sleep") is real]
    for names in patched:
        names["sleep"] = sleep
    try:
        return run_on_fake_clock(without_threads())
    finally:
        for names in patched:
            names["sleep"] = real


def here_and_now(executor: object, function: Callable[..., T], *args: Any) -> asyncio.Future[T]:
    """For `asyncio.to_thread`. A browser has no threads, and a day must be the same everywhere."""
    done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
    done.set_result(function(*args))
    return done
