"""When a model call fails, try it again, or try another model."""

import asyncio
import random
from collections.abc import Awaitable, Callable

from .._failures import model_error
from .._names import built_in
from .._settings import require_count, require_model
from ..messages import Text, Updates, Usage
from ..request import Layer, Next, Request


def retry(
    attempts: int = 3, *, wait: float = 0.5, max_wait: float = 30.0, jitter: float = 0.25
) -> Layer:
    """Make a model call up to `attempts` times in all. For the model seam.

    It tries again after a ModelError marked transient, a TimeoutError or a ConnectionError, and
    only if the model itself failed. The failure of a layer further in, such as a guard that
    timed out, reaches the caller. So does any failure once text, a refusal or a tool call has
    gone out. Stops and cancellation go straight through, and no tool is ever run again.
    An exception of the `openai` package counts as the ModelError that our live model would raise.

    The pause starts at `wait` seconds and doubles up to `max_wait`. It is shortened at random by
    up to the fraction `jitter`, so that runs which failed together do not return together. It
    is never shorter than the error's `retry_after`; if that is over `max_wait`, the call fails
    at once. The last error is raised as it is.

    Use one retry in a stack, because two multiply. A whole stack reads
    `[fallback(backup), retry(), timeout(60)]`: each model gets its attempts, each attempt its time.
    """
    require_count("The attempts of retry", attempts)
    if not 0 <= wait <= max_wait:
        raise ValueError(f"retry needs a wait from 0 to max_wait ({max_wait} seconds).")
    if not 0 <= jitter <= 1:
        raise ValueError("retry needs a jitter from 0 to 1.")

    def retry(request: Request, call_next: Next) -> Updates:
        left, backoff = attempts, wait

        async def after_a_pause(error: Exception) -> Request | None:
            nonlocal left, backoff
            left -= 1
            asked = getattr(model_error(error) or error, "retry_after", None) or 0
            if not is_transient(error) or left == 0 or asked > max_wait:
                return None
            await asyncio.sleep(max(backoff * random.uniform(1 - jitter, 1), asked))
            backoff = min(backoff * 2, max_wait)
            return request

        return recovering(request, call_next, after_a_pause)

    return built_in(retry, "model", "run")


def fallback(model: Next, *, when: Callable[[Exception], bool] | None = None) -> Layer:
    """Ask `model` when the first model fails. For the model seam.

    It steps in for the same failures as `retry`, and when the account has no credit. To choose
    for yourself, pass `when`, a function of the model's exception that returns True to switch.
    It is never asked about a layer's failure, or once output has gone out.

    The second call passes through the layers inside, so a redactor or a retry applies to both.
    If `model` fails too, its error is raised. Each model call starts with the first model again.

    For a third model, list a second fallback outside this one. `model` is sent the same
    messages and tools, so choose one that can take them, and that may see them.
    """
    require_model("A fallback", model)
    if when is not None and (isinstance(when, type) or not callable(when)):
        raise TypeError("`when` is a function: when=lambda error: isinstance(error, ModelError).")
    switches = when or is_unavailable

    def fallback(request: Request, call_next: Next) -> Updates:
        untried = [request.replace(model=model)]

        async def the_other_model(error: Exception) -> Request | None:
            return untried.pop() if untried and switches(error) else None

        return recovering(request, call_next, the_other_model)

    return built_in(fallback, "model", "run")


async def recovering(
    request: Request, call_next: Next, again: Callable[[Exception], Awaitable[Request | None]]
) -> Updates:
    """Pass the request on. If the model fails before any output, `again` may give another."""
    run, spoken = request.run, False
    steps = len(run.steps)  # on the run seam, a second try would run these tools twice
    while True:
        earlier = len(run.model_failures)
        try:
            async for update in call_next(request):
                spoken = spoken or not (isinstance(update, Usage) or update == Text(""))
                yield update
            return
        except Exception as error:
            if spoken or len(run.steps) > steps or run.stop_reason is not None:
                raise
            if not is_among(error, run.model_failures[earlier:]):
                raise  # a guard's failure, perhaps of the very same type
            if (following := await again(error)) is None:
                raise
            request = following


def is_among(error: Exception, failures: list[BaseException]) -> bool:
    """A time limit cancels the model, and then raises TimeoutError with that as its cause."""
    cause = error.__cause__ if isinstance(error.__cause__, asyncio.CancelledError) else None
    return any(each is error or each is cause for each in failures)


def is_transient(error: Exception) -> bool:
    if failure := model_error(error):
        return failure.transient
    return isinstance(error, TimeoutError | ConnectionError)


def is_unavailable(error: Exception) -> bool:
    """Whether the provider cannot answer now, though nothing is wrong with the request."""
    failure = model_error(error)
    return is_transient(error) or (failure is not None and failure.no_credit)
