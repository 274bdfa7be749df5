"""Test a layer with no model: a fake `call_next`, a collector, and every way to cut a text."""

import asyncio
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

from . import chain
from ._settings import Prompt, user_messages
from ._slips import listed
from ._streams import NotingFailures
from .messages import UPDATE_TYPES, Text, ToolCall, ToolResult, Update, Updates
from .request import Layer, Next, Request, ToolRequest
from .response import Response, collect
from .run import Step

__all__ = [
    "FakeNext",
    "FakeToolNext",
    "collect",
    "every_cut",
    "request_for",
    "run_layer",
    "tool_request_for",
]


class FakeNext:
    """A `call_next` that plays the same reply each time, and remembers how it was used.

    A str in the reply becomes a Text, and an exception is raised when its turn comes.
    """

    label = "fake"

    def __init__(self, *reply: str | Update | BaseException) -> None:
        for item in reply:
            if isinstance(item, list | tuple):
                raise TypeError("FakeNext takes no list. Write FakeNext(a, b) or FakeNext(*items).")
            if not isinstance(item, (str, BaseException, *UPDATE_TYPES)):
                raise TypeError(f"FakeNext cannot play {item!r}. Give it updates, as in Text('a').")
        self.reply = reply or ("OK",)
        self.requests: list[Request] = []
        self.sent = 0  # updates handed out so far
        self.closed = 0  # streams that were read from and have ended, in any way

    @property
    def calls(self) -> int:
        return len(self.requests)

    def __call__(self, request: Request) -> Updates:
        self.requests.append(request)
        return self._play()

    async def _play(self) -> Updates:
        try:
            for item in self.reply:
                if isinstance(item, BaseException):
                    raise item
                self.sent += 1
                yield Text(item) if isinstance(item, str) else item
        finally:
            self.closed += 1


class FakeToolNext:
    """The same for the tool seam. It gives the results in turn, and repeats the last."""

    def __init__(self, *results: str | ToolResult | BaseException) -> None:
        self.results = results or ("OK",)
        self.requests: list[ToolRequest] = []

    @property
    def calls(self) -> int:
        return len(self.requests)

    async def __call__(self, request: ToolRequest) -> ToolResult:
        result = self.results[min(self.calls, len(self.results) - 1)]
        self.requests.append(request)
        if isinstance(result, BaseException):
            raise result
        return ToolResult(result, call_id=request.call.id) if isinstance(result, str) else result


def request_for(prompt: Prompt, **fields: Any) -> Request:
    """A request as an agent would build it. `fields` are those of `Request.replace`."""
    request = Request(()).replace(**fields)
    history = request.messages or request.session.messages
    return request.replace(messages=[*history, *user_messages(prompt)])


def tool_request_for(name: str, arguments: dict[str, Any], **fields: Any) -> ToolRequest:
    """A request for one tool call, as the tool seam would see it."""
    call = ToolCall("call_1", name, arguments)
    return ToolRequest((), call=call, step=Step(call)).replace(**fields)


def run_layer(layer: Layer, prompt: Prompt | Request, call_next: Next) -> Response:
    """Send one prompt through one layer, from a plain test function, and collect the result."""
    if isinstance(call_next, type):
        raise TypeError(f"run_layer was given a class. Make one first: {call_next.__name__}().")
    request = prompt if isinstance(prompt, Request) else request_for(prompt)
    layered = chain.stack(listed([layer]), NotingFailures(call_next))
    return asyncio.run(collect(layered(request)))


def every_cut(text: str, pieces: int = 3) -> Iterator[list[str]]:
    """Every way to cut `text` into at most `pieces` chunks, then one character at a time.

    There are about len(text) ** (pieces - 1) of them, so keep the text short.
    """
    for count in range(min(pieces, max(len(text), 1))):
        for cuts in combinations(range(1, len(text)), count):
            yield [text[start:end] for start, end in pairwise((0, *cuts, len(text)))]
    if len(text) > pieces:
        yield list(text)
