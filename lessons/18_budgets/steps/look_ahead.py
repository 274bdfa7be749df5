from callnext import Stop, estimate_tokens


async def budget(request, call_next):
    total = request.run.usage.input_tokens
    if total > 1_000:
        raise Stop("over the budget")
    async for update in call_next(request):
        yield update
