"""Lesson 17: no refund for a booking that this run has not looked up."""

from callnext import Hooks
from callnext.hooks import Context

LOOK_FIRST = "Look the booking up with get_booking before you refund it."


def remember(ctx: Context) -> None:
    # This hook also fires for a lookup that failed or was denied.
    if ctx.tool_call.name == "get_booking" and ctx.result.status == "ok":
        # Two hooks share no locals, so they use the run's state.
        known = ctx.loop.state.setdefault("looked_up", set())
        known.add(ctx.tool_call.arguments["code"])


def require_lookup(ctx: Context) -> None:
    call, state = ctx.tool_call, ctx.loop.state
    if call.name != "refund":
        return
    if call.arguments["code"] in state.get("looked_up", ()):
        return
    # After one denial the model can correct itself. After two, give up.
    state["denials"] = state.get("denials", 0) + 1
    if state["denials"] == 2:
        ctx.stop("two refunds without a lookup")
    else:
        ctx.deny(LOOK_FIRST)


# The result exists only after the call, and a denial helps only before it.
HOOKS = Hooks(
    before_tool_execution=[require_lookup], after_tool_execution=[remember]
)
