async def airport(request, call_next):
    request.replace(text=request.text.replace("LIS", "Lisbon"))
    async for update in call_next(request):
        yield update
