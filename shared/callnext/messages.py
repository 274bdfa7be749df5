"""What flows through a stack: messages go in, and updates come back."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

Role = Literal["system", "user", "assistant", "tool"]
Status = Literal["ok", "error", "denied", "cancelled", "pending"]


@dataclass(frozen=True, slots=True)
class Text:
    """A piece of the reply. It can end anywhere, even inside a word."""

    text: str


@dataclass(frozen=True, slots=True)
class Refusal:
    """The answer to a request that will not be served. It replaces the reply."""

    text: str


@dataclass(frozen=True, slots=True)
class ToolCall:
    """The model asks for a tool to be run."""

    id: str
    name: str
    arguments: dict[str, Any]
    # What the model wrote, when that was not a JSON object. Such a call never runs.
    unreadable: str | None = field(default=None, repr=False)
    # Fields that the provider wants back with the call, such as a signature.
    extra: Mapping[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, slots=True)
class ToolResult:
    """What became of one call. The loop fills in `call_id`."""

    text: str
    status: Status = "ok"
    call_id: str = ""
    error: Exception | None = field(default=None, repr=False, compare=False)
    waiting: ToolCall | None = field(default=None, repr=False)  # if "pending": the call to show


@dataclass(frozen=True, slots=True)
class Usage:
    """What a model call cost."""

    input_tokens: int
    output_tokens: int
    estimated: bool = field(default=False, repr=False)

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.estimated or other.estimated,
        )

    def __sub__(self, other: "Usage") -> "Usage":
        return self + Usage(-other.input_tokens, -other.output_tokens, other.estimated)


@dataclass(frozen=True, slots=True)
class Stopped:
    """The run was ended on purpose, before the model had finished."""

    reason: str


Update = Text | Refusal | ToolCall | ToolResult | Usage | Stopped
Updates = AsyncIterator[Update]
UPDATE_TYPES = get_args(Update)  # `isinstance` reads a tuple faster than a union


@dataclass(frozen=True, slots=True)
class Message:
    """One entry in a conversation."""

    role: Role
    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None
    status: Status | None = None

    @classmethod
    def of(cls, result: ToolResult) -> "Message":
        return cls("tool", result.text, tool_call_id=result.call_id, status=result.status)


def this_turn(messages: Sequence[Message]) -> list[int]:
    """Where the latest user messages stand, back to the reply before them."""
    found: list[int] = []
    for at in reversed(range(len(messages))):
        if messages[at].role == "user":
            found.append(at)
        elif found and messages[at].role != "system":
            break
    return found[::-1]
