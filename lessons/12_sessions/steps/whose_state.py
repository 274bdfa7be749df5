from callnext import Text

STATE = {}


async def welcome(request, call_next):
    state = STATE
    if not state.get("welcomed"):
        state["welcomed"] = True
        yield Text("Welcome! ")
    async for update in call_next(request):
        yield update
