"""Lesson 20: a hook, and the config that switches it on."""

from callnext.hooks import Context


def audit(ctx: Context) -> None:
    """Record the tool that the model asked for. This one is finished."""
    ctx.session.state.setdefault("audit", []).append(ctx.tool_call.name)


def guard_mail(ctx: Context) -> None:
    if ctx.tool_call.name == "send_mail":
        # Everything after the first @, so that a second address cannot hide.
        domain = ctx.tool_call.arguments["to"].partition("@")[2]
        if domain.lower() != "example.org":
            ctx.stop("mail to an outside address")


# The audit comes first, because a stop skips the rest of its list.
CONFIG = """
timeout: 2
middleware:
  beforeToolExecution:
    - "./20_config.py:audit"
    - "./20_config.py:guard_mail"
    - "lambda ctx: ctx.tool_call.name == 'Bash' and ctx.deny('No shell.')"
"""
