from callnext import Refusal


async def guard(request, call_next):
    if "password" in request.text.lower():
        yield Refusal("Sorry, I cannot help with that.")
    async for update in call_next(request):
        yield update
