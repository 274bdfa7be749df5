"""Lesson 20: a hook, and the config that switches it on."""

from callnext.hooks import Context


def audit(ctx: Context) -> None:
    """Record the tool that the model asked for. This one is finished."""
    ctx.session.state.setdefault("audit", []).append(ctx.tool_call.name)


def guard_mail(ctx: Context) -> None:
    """Stop the run if send_mail's `to` is outside the company.

    It is inside only if everything after its first @ is "example.org", in any
    letter case. With no @, it is outside. Leave other tools alone.
    """


# The checks save this as a YAML file beside this one, and load it. It must:
#   run guard_mail before each tool
#   deny every call of Bash
#   audit every call, also one that is denied or that stops the run
#   give each hook a timeout of 2 seconds
CONFIG = """
middleware:
  beforeToolExecution:
    - "./20_config.py:audit"
"""
