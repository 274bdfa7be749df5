COMMANDS = ("uptime", "df -h")


async def allow_list(request, call_next):
    if request.call.name == "Bash":
        command = request.call.arguments["command"]
        if not command.startswith(COMMANDS):
            return request.deny("Bash runs only uptime and df -h.")
    return await call_next(request)
