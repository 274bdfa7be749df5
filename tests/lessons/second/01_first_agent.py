from callnext import Text, Usage


async def total(updates):
    seen = [update async for update in updates]
    text = "".join(u.text for u in seen if type(u) is Text)
    return text, sum(u.total_tokens for u in seen if type(u) is Usage)


async def parrot(request):
    count = 0
    for word in request.text.split():
        count += 1
        yield Text(f"{word} ")
    yield Usage(output_tokens=count, input_tokens=count)
