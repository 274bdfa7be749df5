from callnext import Text


async def one_space(request, call_next):
    async for update in call_next(request):
        previous = ""
        if isinstance(update, Text):
            kept = ""
            for char in update.text:
                if previous + char != "  ":
                    kept += char
                previous = char
            update = Text(kept)
        yield update
