from callnext import Text


async def cut_off(request, call_next):
    room = 20
    async for update in call_next(request):
        if isinstance(update, Text):
            size = len(update.text)
            if size > room:
                yield Text(update.text[:room] + "... [truncated]")
                return
        yield update
