"""Each hook is a place in a layer: before `call_next`, after it, or on each update from it."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from ..errors import Stop
from ..messages import Stopped, Text, ToolCall, ToolResult, Updates, Usage
from ..request import Next, Request, ToolNext, ToolRequest
from ..response import Response
from .context import Reply
from .firing import HookList
from .timing import Watch

# The run seam


async def before_loop_begin(hooks: HookList, request: Request, call_next: Next) -> Updates:
    request.run.messages = list(request.messages)
    async for update in call_next(await hooks.fire(request)):
        yield update


async def after_loop_iteration(hooks: HookList, request: Request, call_next: Next) -> Updates:
    run = request.run
    async for update in call_next(request):
        yield update
        if isinstance(update, ToolResult) and update is run.steps[-1].result:
            await hooks.fire(request)
    if run.stop_reason is None:  # the last reply, which had no calls
        await hooks.fire(request)


async def after_loop_complete(hooks: HookList, request: Request, call_next: Next) -> Updates:
    run = request.run
    if Watch.of(run).signal.is_set():  # an outer layer is trying again
        del run.state[Watch]
    signal, outcome, error = Watch.of(run).signal, "cancelled", None
    try:
        async for update in call_next(request):
            if isinstance(update, Stopped):
                signal._set()
            yield update
        outcome = "done"
    except Exception as failure:
        outcome, error = "failed", failure
        raise
    finally:
        if error is None and run.stop_reason is not None:
            outcome = "stopped"
        if outcome != "done":
            signal._set()
        await hooks.fire(request, outcome=outcome, error=error)


# The model seam


async def compact(
    shrink: Callable[[Request, Next], Awaitable[Request]], request: Request, call_next: Next
) -> Updates:
    """A summary request passes inward, so whatever redacts a request redacts it too."""
    watch = Watch.of(request.run)
    watch.summarising, watch.failure = True, None
    try:
        request = await shrink(request, call_next)
    finally:
        watch.summarising = False
    if watch.failure is not None:  # compaction forgives a failed summary, but not a failed hook
        raise watch.failure
    async for update in call_next(request):
        yield update


async def before_model_call(hooks: HookList, request: Request, call_next: Next) -> Updates:
    request = await hooks.fire(request)
    async for update in call_next(request):
        if isinstance(update, ToolCall):  # a layer further in may have answered for the model
            request.run.offers.setdefault(update.id, request.tools)
        yield update


async def on_stream_chunk(hooks: HookList, request: Request, call_next: Next) -> Updates:
    private = Watch.of(request.run).summarising
    async for update in call_next(request):
        if isinstance(update, Text) and not private:
            await hooks.fire(request, chunk=update)
        yield update


async def after_model_response(hooks: HookList, request: Request, call_next: Next) -> Updates:
    before, seen = request.run.usage, []
    async for update in call_next(request):
        seen.append(update)
        yield update
    if Watch.of(request.run).summarising:
        return
    estimated = any(update.estimated for update in seen if isinstance(update, Usage))
    usage = replace(request.run.usage - before, estimated=estimated)
    whole = Response.of(seen)
    calls = tuple(update for update in seen if isinstance(update, ToolCall))
    await hooks.fire(request, reply=Reply(whole.text, calls, usage, whole.refused))


async def on_model_error(hooks: HookList, request: Request, call_next: Next) -> Updates:
    try:
        async for update in call_next(request):
            yield update
    except Stop:
        raise
    except Exception as error:
        await hooks.fire(request, error=error, phase="model")
        raise


# The tool seam


async def before_tool_execution(
    hooks: HookList, request: ToolRequest, call_next: ToolNext
) -> ToolResult:
    reasons: list[str] = []
    decided = False

    def deny(reason: str = "") -> None:
        if decided:
            raise RuntimeError("It is too late to deny this call. Do so before the hook returns.")
        reasons.append(str(reason or ""))

    request = request.approve()  # what runs is what these hooks saw, or nothing runs
    try:
        await hooks.fire(request, tool_call=request.call, deny=deny)
    finally:
        decided = True
    return request.deny(reasons[0]) if reasons else await call_next(request)


async def after_tool_execution(
    hooks: HookList, request: ToolRequest, call_next: ToolNext
) -> ToolResult:
    result = await call_next(request)
    await hooks.fire(request, tool_call=request.call, result=result)
    return result


async def on_tool_error(hooks: HookList, request: ToolRequest, call_next: ToolNext) -> ToolResult:
    result = await call_next(request)
    if result.status == "error":
        await hooks.fire(request, error=result.error or RuntimeError(result.text), phase="tool")
    return result
