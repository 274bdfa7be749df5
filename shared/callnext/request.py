"""What a layer is given: a request, and the function that passes it on."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from ._copies import copy_of
from .messages import Message, ToolCall, ToolResult, Updates, this_turn
from .run import WAITING, Run, Step
from .session import Session
from .tools import Tool, as_tools


@dataclass(frozen=True)  # with slots, `request.text = ...` would fail with a baffling message
class Request:
    """Everything that the model is about to be asked. Change it with `replace`."""

    messages: tuple[Message, ...]
    tools: tuple[Tool, ...] = ()
    model: "Next | None" = field(default=None, repr=False, compare=False)
    max_output_tokens: int | None = None  # a cap for the provider to keep
    session: Session = field(default_factory=Session, repr=False)
    run: Run = field(default_factory=Run, repr=False)
    max_reply_tokens: int = field(default=256_000, repr=False)  # a cap that we keep ourselves
    options: Mapping[str, Any] = field(default_factory=dict, repr=False)  # for the provider

    @property
    def text(self) -> str:
        """Everything that the user sent this turn, one message to a line."""
        return "\n".join(self.messages[at].text for at in this_turn(self.messages))

    def replace(self, *, text: str | None = None, **changes: Any) -> Self:
        """A copy with some fields changed. `text=` rewrites what the user sent this turn."""
        fields = vars(self) | changes
        messages = tuple(fields["messages"])
        if text is not None:
            turn = this_turn(messages) or [len(messages)]
            later = (each for each in messages[turn[0] :] if each.role != "user")
            messages = (*messages[: turn[0]], Message("user", text), *later)
        if "tools" in changes:
            fields["tools"] = as_tools(changes["tools"])
        fields["messages"] = messages
        return type(self)(**fields)


@dataclass(frozen=True, kw_only=True)
class ToolRequest(Request):
    """A request on the tool seam. The arguments of `call` are checked and complete."""

    call: ToolCall
    step: Step = field(repr=False)
    approved: tuple[ToolCall, ...] = field(default=(), repr=False)

    def approve(self) -> Self:
        """A copy whose call will not run if a layer further in changes it."""
        return self.replace(approved=(*self.approved, copy_of(self.call)))

    def deny(self, reason: str = "") -> ToolResult:
        """The result to return in place of `await call_next(...)`. The model reads the reason."""
        return ToolResult(reason or "This call was denied.", "denied", self.call.id)

    def defer(self) -> ToolResult:
        """The result to return when a person must answer first. After a yes, the call goes on."""
        return ToolResult(f"not run yet; {WAITING}", "pending", self.call.id, waiting=self.call)

    @property
    def resumed(self) -> bool:
        """Whether a person has said yes to this call, through `agent.resume`."""
        return self.step.approval is not None


Next = Callable[[Request], Updates]
Layer = Callable[[Request, Next], Updates]
ToolNext = Callable[[ToolRequest], Awaitable[ToolResult]]
ToolLayer = Callable[[ToolRequest, ToolNext], Awaitable[ToolResult]]
