async def log_repeats(request, call_next):
    call = request.call
    seen = request.run.state.get("seen", [])
    key = f"{call.id} {call.name} {call.arguments}"
    if key in seen:
        print("a repeated call")
    seen.append(key)
    return await call_next(request)
