"""Lesson 01: read a stream, then write one."""

from callnext import Request, Text, Updates, Usage


async def total(updates: Updates) -> tuple[str, int]:
    """Return the whole text of a stream, and its tokens in and out together.

    A stream can hold any number of Text and Usage updates, and other kinds.
    """
    text, tokens = "", 0
    # Read the updates here.
    return text, tokens


async def parrot(request: Request) -> Updates:
    """A model that says `request.text` back.

    Yield one Text for each word, with a space after the word. End with one
    Usage, in which both counts are the number of words.
    """
    yield Text("Replace this line.")
