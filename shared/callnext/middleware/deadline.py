"""Put a limit on how long a model call may take."""

import asyncio
import math

from .._names import built_in
from .._settings import require_seconds
from ..messages import Updates
from ..request import Layer, Next, Request


def timeout(seconds: float, *, silence: float = math.inf) -> Layer:
    """Raise TimeoutError when a model call has taken `seconds` in all. For the model seam.

    Only time spent waiting for `call_next` counts. A slow reader is not charged or interrupted.
    `silence` also limits the wait for any one update, the first included, which finds a dead
    call sooner. Allow for a model that thinks, or writes a tool call, and sends nothing meanwhile.

    At the limit everything inside is cancelled and closed. Code that blocks and never awaits
    cannot be interrupted. List it inside `retry` and `fallback`, which then try again if it was
    the model that was slow and nothing has gone out. On the run seam it limits the whole run.
    """
    require_seconds("A timeout", seconds)
    require_seconds("silence", silence)

    async def timeout(request: Request, call_next: Next) -> Updates:
        now, left = asyncio.get_running_loop().time, seconds
        updates = aiter(call_next(request))
        while True:
            start = now()
            try:
                # Around `anext` alone: held across `yield`, it would cancel the reader's code.
                async with asyncio.timeout(min(left, silence)) as limit:
                    update = await anext(updates)
            except StopAsyncIteration:
                return
            except TimeoutError as error:
                if not limit.expired():
                    raise  # somebody else's limit, further in
                if silence < left:
                    problem = f"Nothing more of the reply came for {silence:g} seconds."
                else:
                    problem = f"The reply was not finished after {seconds:g} seconds."
                raise TimeoutError(problem) from error.__context__
            left -= now() - start
            yield update

    return built_in(timeout, "model", "run")
