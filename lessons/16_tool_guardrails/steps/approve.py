async def guard(request, call_next):
    if request.call.arguments["command"] not in ("uptime", "tidy"):
        return request.deny("That command is not allowed.")
    request.approve()
    return await call_next(request)
