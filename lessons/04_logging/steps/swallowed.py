async def logger(request, call_next):
    try:
        async for update in call_next(request):
            yield update
    except Exception:
        print("run failed")
