"""Lesson 01: read a stream, then write one."""

from callnext import Request, Text, Updates, Usage


async def total(updates: Updates) -> tuple[str, int]:
    text, tokens = "", 0
    # One loop does both jobs, because a stream can be read only once.
    async for update in updates:
        if isinstance(update, Text):
            text += update.text
        elif isinstance(update, Usage):
            # Add, because a run that calls the model twice has two of these.
            tokens += update.input_tokens + update.output_tokens
    return text, tokens


async def parrot(request: Request) -> Updates:
    words = request.text.split()
    for word in words:
        # A reader joins chunks with nothing between, so the space is ours.
        yield Text(word + " ")
    # Usage comes last: a real model knows its cost only when it has finished.
    yield Usage(len(words), len(words))
