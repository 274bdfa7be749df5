CHARGES = []


async def charge(request, call_next):
    before = 0
    try:
        async for update in call_next(request):
            yield update
    finally:
        CHARGES.append(request.run.usage.total_tokens - before)
