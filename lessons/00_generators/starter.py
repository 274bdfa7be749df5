"""Lesson 00: three small generators."""

from collections.abc import AsyncIterator, Iterator


def words(text: str) -> Iterator[str]:
    """Yield each word of the text."""
    yield "Replace this line."


def first(count: int, values: Iterator[str]) -> Iterator[str]:
    """Yield the first `count` values, or all of them if there are fewer.

    `count` is 1 or more. Never ask `values` for more than that.
    """
    yield "Replace this line."


async def shout(chunks: AsyncIterator[str]) -> AsyncIterator[str]:
    """Yield each chunk in capitals, as soon as it arrives."""
    yield "Replace this line."
