def pause(ctx):
    if ctx.tool_call.name == "refund":
        ctx.deny("Refunds are paused.")


def hook(ctx):
    print("tool:", ctx.tool_call.name)


CONFIG = """
middleware:
  beforeToolExecution:
    - "./rules.py"
"""
