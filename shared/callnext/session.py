"""A conversation."""

from dataclasses import dataclass, field
from typing import Any, Self

from . import _saving
from ._turns import Turns
from .messages import Message, ToolCall


@dataclass(slots=True, eq=False)
class Session:
    """The conversation as the caller sent and saw it. `state` is for layers."""

    messages: list[Message] = field(default_factory=list)
    state: dict[Any, Any] = field(default_factory=dict)
    pending: list[ToolCall] = field(default_factory=list)  # the calls that wait for a person
    turns: Turns = field(default_factory=Turns, init=False, repr=False)  # those under way

    def to_dict(self) -> dict[str, Any]:
        """A copy for `json.dumps`. Of a turn under way, it has what the tools have done."""
        return _saving.write(self.turns.history(self.messages), self.state, self.pending)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """Open what `to_dict` gave. If it is damaged or too new, SessionError says so."""
        saved = _saving.read(data)
        return cls(saved.messages, saved.state, saved.pending)
