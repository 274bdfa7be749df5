from itertools import islice


def words(text):
    for word in text.split():  # noqa: UP028
        yield word


def first(count, values):
    yield from islice(values, count)


async def shout(chunks):
    while (chunk := await anext(chunks, None)) is not None:
        yield chunk.upper()
