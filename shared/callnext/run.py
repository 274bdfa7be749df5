"""The record of one run. A layer may swallow updates, so totals come from here."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from .errors import Stop
from .messages import Message, ToolCall, ToolResult, Usage
from .tools import Tool

NOTHING_SPENT = Usage(0, 0)
WAITING = "waiting for approval"


@dataclass(slots=True, eq=False)
class Step:
    """One tool call, and how far it got."""

    call: ToolCall
    iteration: int = 1  # 0 for a call from an earlier run, which a person has now answered
    offered: tuple[Tool, ...] = ()  # the tools in the request that this call answers
    checked: ToolCall | None = None  # the call, once its arguments are parsed
    started: bool = False
    finished: bool = False
    abandoned: bool = False  # the caller was cancelled, so the tool may not start again
    result: ToolResult | None = None
    shown: ToolCall | None = None  # the call as a person will see it, once a layer has deferred it
    approval: ToolCall | None = None  # the same, once the person has answered

    @property
    def is_pending(self) -> bool:
        return bool(self.shown and self.result and self.result.status == "pending")

    def answered_by(self, result: ToolResult) -> ToolResult:
        """The result, with this call's id."""
        return result if result.call_id == self.call.id else replace(result, call_id=self.call.id)

    def outcome(self) -> ToolResult:
        """The call's one result, whichever way the run ended."""
        if self.result is not None:
            return self.result
        if self.finished:
            text = "ran; result withheld"
        else:
            text = "started; outcome unknown" if self.started else "not run"
        return ToolResult(text, "cancelled", self.call.id)


@dataclass(slots=True, eq=False, repr=False)
class Run:
    """What has happened so far. The loop writes it; `state` is for layers."""

    messages: list[Message] = field(default_factory=list)
    agent_name: str = "agent"
    instructions: str = ""
    iteration: int = 0  # 1 during the first model call
    usage: Usage = NOTHING_SPENT
    model_calls: int = 0
    model_failures: list[BaseException] = field(default_factory=list)  # what broke off a reply
    offers: dict[str, tuple[Tool, ...]] = field(default_factory=dict)  # by the id of each new call
    steps: list[Step] = field(default_factory=list)
    waiting: list[Step] = field(default_factory=list)  # the steps that the latest reply asked for
    # Each is asked just before a tool runs, and gives a reason to deny the call or else None.
    last_checks: dict[object, Callable[[ToolCall], str | None]] = field(default_factory=dict)
    stop_reason: str | None = None
    state: dict[Any, Any] = field(default_factory=dict)

    @property
    def tool_calls(self) -> list[ToolCall]:
        return [step.call for step in self.steps]

    @property
    def tool_results(self) -> list[ToolResult]:
        return [step.result for step in self.steps if step.result is not None]

    def begin_iteration(self) -> None:
        self.raise_if_stopped()
        self.iteration += 1
        self.waiting, self.offers = [], {}

    def add_steps(self, calls: list[ToolCall], tools: tuple[Tool, ...]) -> None:
        """Take on one reply's calls. One that a layer wrote, and no model, may use `tools`."""
        self.waiting = [Step(c, self.iteration, self.offers.get(c.id, tools)) for c in calls]
        self.steps += self.waiting

    def stop(self, reason: str) -> str:
        """Let no further model call or tool start. The first reason stands, and is returned."""
        if self.stop_reason is None:
            self.stop_reason = reason
        return self.stop_reason

    def raise_if_stopped(self) -> None:
        if self.stop_reason is not None:
            raise Stop(self.stop_reason)
