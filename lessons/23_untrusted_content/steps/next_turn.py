READ_ONLY = ("get_weather", "get_booking")


async def wary(request, call_next):
    state = request.run.state
    name = request.call.name
    if state.get("tainted") and name not in READ_ONLY:
        return request.deny(f"No {name} after reading a web page.")
    if name == "WebFetch":
        state["tainted"] = True
    return await call_next(request)
