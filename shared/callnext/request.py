"""What a layer is given: a request, and the next function to call with it."""

from collections.abc import Awaitable, Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Self

from .messages import Message, ToolCall, ToolResult, Updates
from .run import Run, Step
from .session import Session
from .tools import Tool, as_tools


@dataclass(frozen=True)  # with slots, `request.text = ...` would fail with a baffling message
class Request:
    """Everything that the model is about to be asked. Change it with `replace`."""

    messages: tuple[Message, ...]
    tools: tuple[Tool, ...] = ()
    model: "Next | None" = field(default=None, repr=False)
    max_output_tokens: int | None = None
    session: Session = field(default_factory=Session, repr=False)
    run: Run = field(default_factory=Run, repr=False)
    max_reply_tokens: int = 256_000

    @property
    def text(self) -> str:
        """Everything that the user sent this turn, one message to a line."""
        return "\n".join(self.messages[at].text for at in self._this_turn())

    def replace(self, *, text: str | None = None, **changes: Any) -> Self:
        """A copy with some fields changed. `text=` rewrites what the user sent this turn."""
        if "messages" in changes:
            changes["messages"] = tuple(changes["messages"])
        if "tools" in changes:
            changes["tools"] = as_tools(changes["tools"])
        changed = replace(self, **changes)
        if text is None:
            return changed
        turn = changed._this_turn()
        messages = [message for at, message in enumerate(changed.messages) if at not in turn]
        messages.insert(turn[0] if turn else len(messages), Message("user", text))
        return replace(changed, messages=tuple(messages))

    def _this_turn(self) -> list[int]:
        """Where the latest user messages stand, back to the reply before them."""
        found: list[int] = []
        for at in reversed(range(len(self.messages))):
            role = self.messages[at].role
            if role == "user":
                found.append(at)
            elif found and role != "system":
                break
        return found[::-1]


@dataclass(frozen=True, kw_only=True)
class ToolRequest(Request):
    """A request on the tool seam. The arguments of `call` are checked and complete."""

    call: ToolCall
    step: Step = field(repr=False)
    approved: tuple[ToolCall, ...] = field(default=(), repr=False)

    def approve(self) -> Self:
        """A copy whose call will not run if a layer further in changes it."""
        return self.replace(approved=(*self.approved, deepcopy(self.call)))

    def deny(self, reason: str = "") -> ToolResult:
        """The result to return in place of calling next. The model reads the reason."""
        return ToolResult(reason or "This call was denied.", "denied", self.call.id)


Next = Callable[[Request], Updates]
Layer = Callable[[Request, Next], Updates]
ToolNext = Callable[[ToolRequest], Awaitable[ToolResult]]
ToolLayer = Callable[[ToolRequest, ToolNext], Awaitable[ToolResult]]
