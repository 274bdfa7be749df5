"""A conversation."""

from dataclasses import dataclass, field
from typing import Any

from ._turns import Turns
from .messages import Message


@dataclass(slots=True, eq=False)
class Session:
    """The conversation as the caller sent and saw it. `state` is for layers."""

    messages: list[Message] = field(default_factory=list)
    state: dict[Any, Any] = field(default_factory=dict)
    turns: Turns = field(default_factory=Turns, init=False, repr=False)  # those under way
