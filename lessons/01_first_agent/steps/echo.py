from callnext import Text


async def echo(request):
    yield "You said: "
    yield Text("Hello")
