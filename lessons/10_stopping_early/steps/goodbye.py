from callnext import Text

HELD = []


async def seat_hold(request, call_next):
    HELD.append("12A")
    try:
        async for update in call_next(request):
            yield update
    finally:
        HELD.remove("12A")
        yield Text(" Goodbye.")
