HELD = []


async def seat_hold(request, call_next):
    HELD.append("12A")
    try:
        async for update in call_next(request):
            yield update
    except Exception:
        HELD.remove("12A")
        raise
    HELD.remove("12A")
