"""What a hook is given. It reads copies, and what it changed is looked at when it returns."""

from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass, field, replace
from typing import Any

from .._copies import copy_of
from ..messages import Message, Text, ToolCall, ToolResult, Usage
from ..request import Next, Request
from ..tools import Tool
from .timing import Deadline, Signal, TimedState


@dataclass(frozen=True, slots=True)
class Reply:
    """One whole reply from the model, and what it cost."""

    text: str
    tool_calls: tuple[ToolCall, ...]
    usage: Usage
    refused: bool


@dataclass
class LoopSoFar:
    messages: list[Message]
    iteration: int
    usage: Usage
    tool_calls: list[ToolCall]
    tool_results: list[ToolResult]
    stop_reason: str | None
    state: MutableMapping[Any, Any]


@dataclass
class SessionState:
    state: MutableMapping[Any, Any]


@dataclass
class DraftRequest:
    messages: list[Message]
    tools: list[Tool]
    text: str
    model: Next | None
    max_output_tokens: int | None


@dataclass(repr=False, eq=False)
class Context:
    """A hook's one argument. docs/hooks.md says which hook has which of the later fields."""

    hook: str  # which of the nine is firing
    loop: LoopSoFar
    session: SessionState
    signal: Signal
    stop: Callable[..., None]
    request: DraftRequest = field(init=False)
    chunk: Text = field(init=False)
    reply: Reply = field(init=False)
    tool_call: ToolCall = field(init=False)
    deny: Callable[..., None] = field(init=False)
    result: ToolResult = field(init=False)
    error: Exception | None = field(init=False)
    phase: str = field(init=False)
    outcome: str = field(init=False)

    def __repr__(self) -> str:
        return f"ctx has {', '.join(vars(self))}"

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"There is no ctx.{name} in {vars(self).get('hook')}. {self!r}.")


def context_for(hook: str, request: Request, deadline: Deadline, given: dict[str, Any]) -> Context:
    run = request.run
    messages = list(run.messages)
    if hook == "after_loop_complete":  # a hook may save these, so every call needs its result
        messages += [Message.of(step.outcome()) for step in run.waiting if step.result is None]
    state = TimedState(run.state, deadline)
    loop = LoopSoFar(
        messages, run.iteration, run.usage, run.tool_calls, run.tool_results, run.stop_reason, state
    )
    session = SessionState(TimedState(request.session.state, deadline))
    ctx = Context(hook, loop, session, deadline.signal, deadline.stop)
    if hook in ("before_model_call", "after_model_response"):
        ctx.request = DraftRequest(
            list(request.messages),
            list(request.tools),
            request.text,
            request.model,
            request.max_output_tokens,
        )
    for name, value in given.items():
        setattr(ctx, name, value)
    return ctx


PARTS = (LoopSoFar, SessionState, DraftRequest)


def lent(ctx: Context) -> Context:
    """A copy for one hook to read and edit."""
    copy = replace(ctx)
    for name, value in vars(ctx).items():
        if isinstance(value, PARTS):
            lists = {key: each for key, each in vars(value).items() if isinstance(each, list)}
            value = replace(value, **copy_of(lists))
        elif isinstance(value, Reply | ToolCall):
            value = copy_of(value)
        setattr(copy, name, value)
    return copy


def changes(before: object, after: object, path: str = "ctx") -> Iterator[tuple[str, Any]]:
    """Each field that was set or edited in place, with its new value."""
    for name, new in list(vars(after).items()):
        old = vars(before).get(name, before)
        if isinstance(old, PARTS) and type(new) is type(old):
            yield from changes(old, new, f"{path}.{name}")
        elif new is not old and new != old:
            yield f"{path}.{name}", new
