"""The nine hooks. Each list of hooks becomes a small layer, so the loop knows nothing of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from .._names import Named, Seam, built_in
from .._settings import require_seconds
from ..agent import Agent
from ..request import Next
from . import layers
from .context import Context
from .firing import Hook, HookList, checked
from .timing import Signal

__all__ = ["HOOK_NAMES", "Context", "Hook", "Hooks", "Signal"]

HOOK_NAMES = (
    "before_loop_begin",
    "before_model_call",
    "on_stream_chunk",
    "after_model_response",
    "before_tool_execution",
    "after_tool_execution",
    "after_loop_iteration",
    "after_loop_complete",
    "on_error",
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Hooks:
    """Plain or async functions of one `Context`. Each list runs first to last."""

    before_loop_begin: Sequence[Hook] = ()
    before_model_call: Sequence[Hook] = ()
    on_stream_chunk: Sequence[Hook] = ()
    after_model_response: Sequence[Hook] = ()
    before_tool_execution: Sequence[Hook] = ()
    after_tool_execution: Sequence[Hook] = ()
    after_loop_iteration: Sequence[Hook] = ()
    after_loop_complete: Sequence[Hook] = ()
    on_error: Sequence[Hook] = ()
    timeout: float | None = None  # seconds for each call of a hook; None is the tool timeout
    max_tokens: int | None = None  # compact a larger request before any hook sees it
    summariser: Next | None = None

    def __post_init__(self) -> None:
        for name in HOOK_NAMES:
            checked(name, getattr(self, name))
        require_seconds("timeout", self.timeout, optional=True)
        self._compaction()

    def attach(self, agent: Agent) -> Agent:
        """A new agent with these hooks.

        They go innermost on the run and tool seams, so an outer refusal fires none and a guard
        judges the final call. They go outermost on the model seam, so a redactor has the last word.
        """
        seconds = self.timeout or agent.tool_timeout
        given = {name: checked(name, getattr(self, name)) for name in HOOK_NAMES}
        on_error = HookList("on_error", given["on_error"], seconds)

        def layer(seam: Seam, function: Callable[..., Any], name: str = "") -> list[Named]:
            """The layer for one list of hooks, unless that list is empty."""
            name = name or function.__name__
            hooks = HookList(name, given[name], seconds, on_error)
            if not hooks.functions and name != "after_loop_complete":  # which keeps the signal
                return []
            return [built_in(partial(function, hooks), seam, name=str(hooks))]

        run_seam = [
            *layer("run", layers.after_loop_complete),
            *layer("run", layers.before_loop_begin),
            *layer("run", layers.after_loop_iteration),
        ]
        model_seam = [
            *self._compaction(),
            *layer("model", layers.before_model_call),
            *layer("model", layers.after_model_response),
            *layer("model", layers.on_stream_chunk),
            *layer("model", layers.on_model_error, "on_error"),
        ]
        tool_seam = [
            *layer("tool", layers.after_tool_execution),
            *layer("tool", layers.before_tool_execution),
            *layer("tool", layers.on_tool_error, "on_error"),
        ]
        return replace(
            agent,
            middleware=[*agent.middleware, *run_seam],
            model_middleware=[*model_seam, *agent.model_middleware],
            tool_middleware=[*agent.tool_middleware, *tool_seam],
        )

    def _compaction(self) -> list[Any]:
        if self.max_tokens is None:
            if self.summariser is not None:
                raise ValueError("A summariser needs max_tokens, which says when to compact.")
            return []
        from ..middleware.compaction import Compactor

        return [partial(layers.compact, Compactor(self.max_tokens, self.summariser).shrink)]
