"""What every `adapt` takes, and what none of them can work with."""

import sys
from collections.abc import MutableMapping, Sequence
from typing import Any, TypedDict, Unpack
from weakref import WeakValueDictionary

from .._slips import listed
from ..loop import Loop
from ..request import Layer, ToolLayer
from .history import Read, Write

NO_PAUSES = (
    "Layers stay open for the whole run, so it cannot pause and resume. "
    "To ask a person during the run, put require_approval(ask=...) in tool_middleware. "
    "To ask later, use a callnext Agent, or the framework's own approvals with no adapter."
)
NO_REMOTE_HISTORY = "Layers cannot read or correct a conversation that the provider stores."
NO_REMOTE_TOOLS = "Tool layers can guard function tools only, so it would run unguarded."
NO_OPTIONS = "The framework writes the request, so give these settings to its model or its agent."
NO_BLIND_GUARDS = (
    "That guard would check the caller's copy, while the model gets the real result. "
    "Use redact_input(), or a layer in tool_middleware, in its place."
)
NO_BOUND_VALUES = "The model could read and change the bound values. Write a wrapper function."
NO_SHORTCUTS = "A tool's result would become the answer without passing the layers as one."


def unsupported(what: str, why: str) -> ValueError:
    return ValueError(f"The adapter cannot work with {what}. {why}")


class Seams(TypedDict, total=False):
    """The three lists mean what they mean to an Agent. `states` is optional too."""

    middleware: Sequence[Layer]
    model_middleware: Sequence[Layer]
    tool_middleware: Sequence[ToolLayer]
    states: MutableMapping[str, dict[Any, Any]]  # each `session.state`, by conversation id


class State(dict[Any, Any]):
    """A dict that can be held weakly."""


class Adapter:
    """The layers, and the state of each conversation. It serves any number of runs."""

    def __init__(self, read: Read, write: Write, **seams: Unpack[Seams]) -> None:
        if unknown := sorted(seams.keys() - Seams.__annotations__):
            raise TypeError(f"adapt takes {', '.join(Seams.__annotations__)}, not {unknown[0]}.")
        self.read, self.write = read, write
        self.run_layers = listed(seams.get("middleware", ()), "run")
        self.tool_layers = listed(seams.get("tool_middleware", ()), "tool")
        model_layers = listed(seams.get("model_middleware", ()), "model")
        # The framework has its own limits on iterations and on a tool's time.
        self.loop = Loop(model_layers, self.tool_layers, sys.maxsize, None)
        self.states = seams.get("states", {})
        self._in_use = WeakValueDictionary[str, State]()

    def state_of(self, conversation: str | None) -> dict[Any, Any]:
        """Overlapping runs share it. One that stays empty is forgotten when they end."""
        if conversation is None:
            return {}
        state = self.states.get(conversation)
        return self._in_use.setdefault(conversation, State()) if state is None else state

    def keep(self, conversation: str | None, state: dict[Any, Any]) -> None:
        if conversation is not None and state:
            self.states[conversation] = state
