from callnext import Text


async def quiet(request, call_next):
    async for update in call_next(request):
        if isinstance(update, Text):
            yield Text(update.text.lower())
