from callnext import Agent, ModelError


async def hasty(request, call_next):
    try:
        async for update in call_next(request):
            yield update
    except ModelError:
        async for update in call_next(request):
            yield update


def build_agent(model, tools):
    return Agent(model, tools=tools, middleware=[hasty])
