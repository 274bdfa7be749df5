"""Lesson 09: cut a streaming reply off after so many sentences."""

from callnext import Next, Request, Text, Updates

SENTENCES = 2


async def keep_it_short(request: Request, call_next: Next) -> Updates:
    # Both outlive a chunk: a mark may end one, and its space begin another.
    ended, previous = 0, ""
    async for update in call_next(request):
        if isinstance(update, Text):
            for at, char in enumerate(update.text):
                if previous in (".", "!", "?") and char.isspace():
                    ended += 1
                if ended == SENTENCES:
                    # The mark is kept either way, so nothing was held back.
                    yield Text(update.text[:at])
                    return  # stop reading, and the model stops writing
                previous = char
        yield update
