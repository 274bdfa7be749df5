def audit(ctx):
    ctx.session.state.setdefault("audit", []).append(ctx.tool_call.name)


CONFIG = """
middleware:
  beforeToolExecution:
    - "lambda ctx: ctx.tool_call.name == 'refund' and ctx.deny('Paused.')"
    - "lambda ctx: ctx.tool_call.name == 'Bash' and ctx.stop('No shell.')"
    - "./rules.py:audit"
"""
