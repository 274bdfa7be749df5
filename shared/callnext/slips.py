"""The slips that everyone makes once, each turned into an error that gives the fix."""

import inspect
from collections.abc import Sequence
from types import TracebackType
from typing import Any, TypeVar

from .errors import LayerError, Stop
from .messages import UPDATE_TYPES

T = TypeVar("T")

PASS_ON = "`async for update in call_next(request): yield update`"
TOOL_SHAPE = "A tool layer is an `async def` that ends in `return await call_next(request)`."


def name_of(layer: Any) -> str:
    """What errors and traces call a layer: its `name`, or the name it was defined with."""
    if isinstance(name := getattr(layer, "name", None), str):
        return name
    if inspect.ismethod(layer):
        return f"{type(layer.__self__).__name__}.{layer.__name__}"
    layer = getattr(layer, "func", layer)  # functools.partial
    return str(getattr(layer, "__name__", type(layer).__name__))


def label_of(model: object) -> str:
    """What traces and spans call a model: its `label`, such as "scripted", or else its name."""
    return str(getattr(model, "label", None) or name_of(model))


def checked(layers: Sequence[T]) -> tuple[T, ...]:
    if callable(layers):
        raise slip(layers, f"must be in a list: write [{name_of(layers)}].")
    layers = tuple(layers)
    for layer in layers:
        if isinstance(layer, type):
            raise slip(layer, f"is a class. Pass an instance of it: {layer.__name__}().")
        if not callable(layer):
            raise slip(layer, "cannot be called. Pass a function, or an object with __call__.")
    return layers


def slip(layer: object, problem: str, kind: str = "layer") -> LayerError:
    return LayerError(f"The {kind} `{name_of(layer)}` {problem}")


def not_a_request(layer: object, sent: object) -> LayerError:
    fix = "Pass the request, or a changed copy such as request.replace(text=...)."
    return slip(layer, f"called next with a {type(sent).__name__}. {fix}")


def not_a_stream(layer: object, returned: object) -> LayerError:
    answer = "To answer by itself, it yields an update and then uses a bare `return`."
    if inspect.iscoroutine(returned):
        returned.close()
        return slip(layer, f"has no `yield`. To call next, write {PASS_ON}. {answer}")
    if isinstance(returned, UPDATE_TYPES):
        return slip(layer, f"returned an update. Make it an `async def`. {answer}")
    if inspect.isgenerator(returned):
        return slip(layer, "yields from a plain `def`. Make it an `async def`.")
    fix = f"Return call_next(request), or make it an `async def` with {PASS_ON}."
    return slip(layer, f"returned {type(returned).__name__}, not a stream of updates. {fix}")


def not_a_model(model: object, returned: object) -> LayerError:
    if inspect.iscoroutine(returned):
        returned.close()
    return slip(model, "must be an `async def` that yields updates, such as Text(...).", "model")


def not_an_update(
    layer: object, yielded: object, stream: object, kind: str = "layer"
) -> LayerError:
    if isinstance(yielded, str):
        problem = "yielded a str. Wrap it in an update: yield Text(...)."
    elif isinstance(yielded, Stop):
        problem = "yielded Stop, which is an exception. Write: raise Stop(reason)."
    elif hasattr(yielded, "__aiter__"):
        problem = f"yielded a whole stream. Yield its updates one by one: {PASS_ON}."
    else:
        problem = f"yielded {type(yielded).__name__}. Yield an update, such as Text(...)."
    error = slip(layer, problem, kind)
    if paused := getattr(stream, "ag_frame", None):  # so that the traceback ends at that `yield`
        error.__traceback__ = TracebackType(None, paused, paused.f_lasti, paused.f_lineno)
    return error


def not_a_result(layer: object, returned: object) -> LayerError:
    if inspect.iscoroutine(returned):
        returned.close()
    whole = "Return the whole result that next gave, or make one: ToolResult(text)."
    fix = whole if isinstance(returned, str) else TOOL_SHAPE
    return slip(layer, f"returned {type(returned).__name__}, not a ToolResult. {fix}")


def explain(layer: object, error: TypeError) -> None:
    """Raise a LayerError if `error` comes from how a streaming layer was written."""
    _explain_signature(layer, error)
    if _depth(error) == 1 and "async_generator" in str(error):
        problem = "awaited call_next(...), or looped over it with a plain `for`."
        raise slip(layer, f"{problem} Next gives a stream: write {PASS_ON}.") from error
    if _depth(error) == 1 and "call_next()" in str(error):
        raise slip(layer, "must pass next one argument: call_next(request).") from error


def explain_tool(layer: object, error: TypeError) -> None:
    """Raise a LayerError if `error` comes from how a tool layer was written."""
    _explain_signature(layer, error)
    if _depth(error) == 0:
        raise slip(layer, f"cannot be awaited. {TOOL_SHAPE}") from error


def _explain_signature(layer: Any, error: TypeError) -> None:
    try:
        inspect.signature(layer).bind("request", "call_next")
    except TypeError:
        fix = f"If it builds a layer, call it first: {name_of(layer)}(...)."
        raise slip(layer, f"must take (request, call_next). {fix}") from error


def _depth(error: BaseException) -> int:
    """How many calls below the chain the error was raised: 1 is the layer's own body."""
    depth, frame = -1, error.__traceback__
    while frame is not None:
        depth, frame = depth + 1, frame.tb_next
    return depth
