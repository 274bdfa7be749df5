"""Lesson 11: hide booking codes, wherever the stream is cut."""

import re

from callnext import Next, Request, Text, Updates

CODE = re.compile(r"BK-\d{6}")
MASK = "[booking]"


async def hide_codes(request: Request, call_next: Next) -> Updates:
    """Give the text that CODE.sub(MASK, ...) would give for the whole reply.

    Never be more than eight characters behind the model.
    Pass on other kinds of update at once. One may come inside a code.
    If call_next raises, let the error through, and drop what you hold.
    Runs can overlap, and a customer may leave at any point.
    """
    async for update in call_next(request):
        yield update
