async def guard(context, call_next):
    if any("password" in each.text for each in context.messages):
        return "Sorry, I cannot help with that."
    await call_next()
