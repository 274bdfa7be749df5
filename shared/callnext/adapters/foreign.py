"""A framework's model and tools, in the shapes that layers expect."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel

from ..errors import LayerError, ModelError
from ..messages import Message, Text, ToolResult, Updates, Usage
from ..models.failures import NO_CREDIT, codes_of, retry_after
from ..request import Request
from ..tools import Tool
from .history import Entry, items_for
from .seams import Adapter


@dataclass(frozen=True, slots=True)
class Reply:
    """The end of a model call, in the framework's own items."""

    items: list[Any] = field(default_factory=list)
    response: Any = None  # as the model returned it, or None if it was not asked or was cut off
    usage: Usage | None = None
    mark: dict[str, Any] | None = None


# One call of the framework's model with (items, tools, output cap): text as it comes, then a Reply.
Pieces = AsyncGenerator[str | Reply, None]
Send = Callable[[list[Any], list[Any], int | None], Pieces]


class ForeignModel:
    """One model call that the framework wants made, as a next function."""

    def __init__(self, adapter: Adapter, entries: list[Entry], send: Send) -> None:
        self.read, self.write, self.entries, self.send = adapter.read, adapter.write, entries, send
        self.reply, self.message = Reply(), Message("assistant")

    async def __call__(self, request: Request) -> Updates:
        self.reply, streamed = Reply(), False
        items = items_for(request.messages, self.entries, self.write)
        tools = [native_of(tool) for tool in request.tools]
        try:
            async with aclosing(self.send(items, tools, request.max_output_tokens)) as pieces:
                async for piece in pieces:
                    if isinstance(piece, Reply):
                        self.reply = piece
                    elif piece:
                        streamed = True
                        yield Text(piece)
        except Exception as error:
            raise_if_transient(error)
            raise
        parts = [e.message for e in self.read(self.reply.items) if e.message.role == "assistant"]
        calls = tuple(call for part in parts for call in part.tool_calls)
        self.message = Message("assistant", "".join(part.text for part in parts), calls)
        if self.message.text and not streamed:
            yield Text(self.message.text)
        for call in calls:
            yield call
        if self.reply.usage:
            yield self.reply.usage

    def reply_with(self, message: Message, mark: dict[str, Any] | None) -> Reply:
        """The model's reply as the layers left it. A marked one keeps nothing but their text."""
        if self.reply.items and message == self.message and not mark:
            return self.reply
        items = self.write(message, [] if mark else self.reply.items)
        return replace(self.reply, items=items, mark=mark)


class Transient(ModelError):
    """Stands for the provider's own error while it passes `retry` and `fallback`."""


def raise_if_transient(error: Exception) -> None:
    cause: Any = error
    while cause is not None:  # a framework may have wrapped it
        status = getattr(cause, "status_code", None) or 0
        kinds = {kind.__name__ for kind in type(cause).__mro__}  # the same in several SDKs
        can_pass = status in (408, 409, 429) or status >= 500 or "APIConnectionError" in kinds
        if can_pass and not codes_of(getattr(cause, "body", None)) & NO_CREDIT:
            wait = retry_after(getattr(getattr(cause, "response", None), "headers", {}))
            raise Transient(str(error), transient=True, retry_after=wait) from error
        cause = cause.__cause__


async def not_called(**arguments: Any) -> ToolResult:
    return ToolResult("Inside a framework, a call cannot be sent on to another tool.", "error")


class ForeignTool(Tool):
    """A framework's tool. `shape` is the pydantic model of its arguments, or their JSON Schema."""

    def __init__(
        self,
        native: Any,
        shape: type[BaseModel] | dict[str, Any],
        function: Callable[..., Any] = not_called,
    ) -> None:
        super().__init__(function, native.name)
        self.native, self.shape, self.description = native, shape, native.description or ""
        if isinstance(shape, dict):
            self.schema = shape
        else:
            self._arguments = shape

    def parse(self, arguments: dict[str, Any]) -> dict[str, Any]:
        if isinstance(self.shape, dict):
            return arguments
        names = [each.alias or name for name, each in self.shape.model_fields.items()]
        return arguments | dict(zip(names, super().parse(arguments).values(), strict=False))


def with_function(tool: Tool, function: Callable[..., Any]) -> Tool:
    """The same tool for one call, which the framework runs by way of `function`."""
    return ForeignTool(tool.native, tool.shape, function) if isinstance(tool, ForeignTool) else tool


def native_of(tool: Tool) -> Any:
    if not isinstance(tool, ForeignTool):
        raise LayerError(f"A layer added the tool {tool.name}. Give it to the framework's agent.")
    return tool.native
