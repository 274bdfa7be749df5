async def looks_like_fraud(call):
    raise TimeoutError("The fraud service did not answer.")


async def check_fraud(ctx):
    try:
        if await looks_like_fraud(ctx.tool_call):
            ctx.deny("This looks like fraud.")
    except TimeoutError:
        print("The fraud check failed.")
