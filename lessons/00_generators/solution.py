"""Lesson 00: three small generators."""

from collections.abc import AsyncIterator, Iterator


def words(text: str) -> Iterator[str]:
    # `yield from` is short for a loop that yields each value.
    yield from text.split()


def first(count: int, values: Iterator[str]) -> Iterator[str]:
    for number, value in enumerate(values, 1):
        yield value
        # Leave now. Going round the loop again would ask for one more.
        if number == count:
            return


async def shout(chunks: AsyncIterator[str]) -> AsyncIterator[str]:
    async for chunk in chunks:
        # Inside the loop, so that each chunk goes out before the next is read.
        yield chunk.upper()
