"""The chain: how a list of layers becomes one function."""

from collections.abc import AsyncGenerator, Sequence

from ._slips import Slips, listed
from ._streams import NotingFailures, close
from ._tool_calls import deferred
from .errors import Stop
from .messages import Stopped, Text, ToolResult, Update, Updates
from .request import Layer, Next, Request, ToolLayer, ToolNext, ToolRequest


def stack(layers: Sequence[Layer], innermost: Next) -> Next:
    """Stack the layers around `innermost`. The first listed is outermost."""
    call_next = innermost
    for layer in reversed(layers):
        call_next = wrap(layer, call_next)
    return call_next


def wrap(layer: Layer, inner: Next) -> Next:
    """Give a layer its `call_next`, turn its Stop into Stopped, and close what it opened."""
    check = Slips(layer)  # advice for beginners, which changes nothing for a correct layer

    async def call(request: Request) -> AsyncGenerator[Update, None]:
        streams: list[Updates] = []  # the layer's own, then each one that it opens

        def call_next(request: Request) -> Updates:
            streams.append(inner(check.request(request)))
            return streams[-1]

        try:
            streams.insert(0, layer(request, call_next))
            async for update in streams[0]:
                yield update if type(update) is Text else check.update(update, streams[0])
            return
        except Stop as stop:
            reason = request.run.stop(stop.reason)
        except TypeError as error:
            check.explain(error, streams)
            raise
        finally:
            await close(streams)
        yield Stopped(reason)

    return call


def stack_tools(layers: Sequence[ToolLayer], innermost: ToolNext) -> ToolNext:
    """The same rule for the tool seam, where a layer returns one result."""
    call_next = innermost
    for layer in reversed(layers):
        call_next = wrap_tool(layer, call_next)
    return call_next


def wrap_tool(layer: ToolLayer, inner: ToolNext) -> ToolNext:
    check = Slips(layer)

    async def call(request: ToolRequest) -> ToolResult:
        try:
            result = check.result(await layer(request, inner))
            return await deferred(request, result, inner) if result.waiting else result
        except Stop as stop:
            request.run.stop(stop.reason)  # so that an outer `except` cannot undo it
            raise
        except TypeError as error:
            check.explain_for_tools(error)
            raise

    return call


def compose(layers: Sequence[Layer], innermost: Next) -> Next:
    """A stack with no agent, in which `innermost` stands for the model."""
    layers = listed(layers)
    round_a_model = stack(layers, NotingFailures(innermost, replaceable=True))
    round_more_layers = stack(layers, NotingFailures(innermost))

    def composed(request: Request) -> Updates:
        if request.model is None or request.model is composed:
            return round_a_model(request.replace(model=innermost))
        return round_more_layers(request)  # the model is further in, and no layer may be skipped

    return composed


def compose_tools(layers: Sequence[ToolLayer], innermost: ToolNext) -> ToolNext:
    """A stack of tool layers with no agent."""
    return stack_tools(listed(layers, "tool"), innermost)
