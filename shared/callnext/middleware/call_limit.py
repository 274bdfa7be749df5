"""Limit how many tool calls one run may make."""

from .._names import built_in
from .._settings import require_count
from ..errors import Stop
from ..messages import ToolResult
from ..request import ToolLayer, ToolNext, ToolRequest


def limit_tool_calls(calls: int, *, stop: bool = False) -> ToolLayer:
    """A tool layer that lets at most `calls` tool calls through in one run.

    Each further call is denied, so the model can still answer with what it has. With
    `stop=True` the first one ends the run, and it and its siblings are saved as "not run".
    A call that fails counts. One that is denied further in, or has wrong arguments, does not.
    List it after any layer that retries, so that it counts each attempt.
    """
    require_count("A limit on tool calls", calls, least=0)
    reason = f"reached the limit of {calls} tool call{'' if calls == 1 else 's'}"

    async def limit_tool_calls(request: ToolRequest, call_next: ToolNext) -> ToolResult:
        state = request.run.state
        if state.setdefault(limit_tool_calls, 0) >= calls:
            if stop:
                raise Stop(reason)
            return request.deny(f"This run has {reason}. Answer with what you have.")
        state[limit_tool_calls] += 1  # before the call, so that overlapping ones cannot all pass
        result = await call_next(request)
        if result.status in ("denied", "pending") and not request.step.started:
            state[limit_tool_calls] -= 1
        return result

    return built_in(limit_tool_calls, "tool")
