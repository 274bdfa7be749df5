import asyncio


async def patient(request, call_next):
    stream = call_next(request)
    while True:
        async with asyncio.timeout(30):
            update = await anext(stream, None)
            if update is None:
                return
            yield update
