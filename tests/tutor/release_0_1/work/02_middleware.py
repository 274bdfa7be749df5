"""Lesson 02: a layer that changes both directions."""

from callnext import Next, Request, Text, Updates

SIGNATURE = " (Travel Desk)"


async def house_style(request: Request, call_next: Next) -> Updates:
    # A request is frozen. `replace` gives a copy, and next gets the copy.
    tidy = request.replace(text=" ".join(request.text.split()))
    async for update in call_next(tidy):
        if isinstance(update, Text):
            # One character cannot be cut in two, so each chunk can go at once.
            yield Text(update.text.replace("!", "."))
        else:
            # Not ours to change, but someone further out may need it.
            yield update
    # The loop ends when the reply does, so this runs once.
    yield Text(SIGNATURE)
