from callnext import Hooks

state = {}


def give_up(ctx):
    if ctx.result.status != "ok":
        state["failures"] = state.get("failures", 0) + 1
        if state["failures"] >= 2:
            ctx.stop("two tool calls failed")


HOOKS = Hooks(after_tool_execution=[give_up])
