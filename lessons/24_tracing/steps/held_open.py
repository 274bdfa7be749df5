import asyncio


def checked(tracer):
    async def layer(request, call_next):
        with tracer.start_as_current_span("check"):
            await asyncio.sleep(1)  # stands for a slow check
            async for update in call_next(request):
                yield update

    return layer
