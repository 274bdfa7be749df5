"""The chain: how a list of layers becomes one next function."""

from collections.abc import AsyncGenerator, Sequence
from types import AsyncGeneratorType
from typing import Any

from . import slips
from .errors import Stop
from .messages import UPDATE_TYPES, Stopped, ToolResult, Update, Updates
from .request import Layer, Next, Request, ToolLayer, ToolNext, ToolRequest


def compose(layers: Sequence[Layer], innermost: Next) -> Next:
    """Stack the layers around `innermost`. The first listed is outermost."""
    call_next = innermost
    for layer in reversed(slips.checked(layers)):
        call_next = wrap(layer, call_next)
    return call_next


def compose_tools(layers: Sequence[ToolLayer], innermost: ToolNext) -> ToolNext:
    """The same rule for the tool seam, where a layer returns one result."""
    call_next = innermost
    for layer in reversed(slips.checked(layers)):
        call_next = wrap_tool(layer, call_next)
    return call_next


def wrap(layer: Layer, inner: Next) -> Next:
    """Give a layer its next, and do the clean-up that its author need not write."""

    async def call(request: Request) -> AsyncGenerator[Update, None]:
        streams: list[Updates] = []  # the layer's own, then each one that it opens

        def call_next(request: Request) -> Updates:
            if not isinstance(request, Request):
                raise slips.not_a_request(layer, request)
            streams.append(stream := inner(request))
            return stream

        try:
            streams.insert(0, updates := layer(request, call_next))
            if not hasattr(updates, "__aiter__"):
                raise slips.not_a_stream(layer, updates)
            async for update in updates:
                if not isinstance(update, UPDATE_TYPES):
                    raise slips.not_an_update(layer, update, updates)
                yield update
            return
        except Stop as stop:
            request.run.stop(reason := stop.reason)
        except TypeError as error:
            slips.explain(layer, error)
            raise
        finally:
            await close(streams)
        yield Stopped(reason)

    return call


def wrap_tool(layer: ToolLayer, inner: ToolNext) -> ToolNext:
    async def call(request: ToolRequest) -> ToolResult:
        try:
            result = await layer(request, inner)
        except Stop as stop:
            request.run.stop(stop.reason)  # so that an outer `except` cannot undo it
            raise
        except TypeError as error:
            slips.explain_tool(layer, error)
            raise
        if not isinstance(result, ToolResult):
            raise slips.not_a_result(layer, result)
        return result

    return call


async def close(streams: list[Any]) -> None:
    """Close the streams, last first. One that fails to close does not spare the rest."""
    while streams:
        stream = streams.pop()
        if isinstance(stream, AsyncGeneratorType) and (not stream.ag_frame or stream.ag_running):
            continue  # it has ended, or a task of the layer's own is reading it and must end it
        try:
            if hasattr(stream, "aclose"):
                await stream.aclose()
        except BaseException:
            await close(streams)
            raise
