from callnext import ModelError

FAILURES = []


async def count(request, call_next):
    try:
        async for update in call_next(request):
            yield update
    except ModelError or TimeoutError as error:
        if error.transient:
            FAILURES.append(error)
        raise
