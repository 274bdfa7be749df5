from callnext import Hooks


def count(ctx):
    state = ctx.session.state
    state["questions"] = state.get("questions", 0) + 1


HOOKS = Hooks(before_model_call=[count])
