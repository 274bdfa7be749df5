"""Lesson 11: hide booking codes, wherever the stream is cut."""

import re

from callnext import Next, Request, Text, Updates

CODE = re.compile(r"BK-\d{6}")
MASK = "[booking]"
# The start of a code, at the very end of the text. Six digits would be a
# whole code, so this matches eight characters at most.
UNFINISHED = re.compile(r"(B|BK|BK-\d{0,5})\Z")


async def hide_codes(request: Request, call_next: Next) -> Updates:
    held = ""  # a local, so that each run has its own
    async for update in call_next(request):
        if not isinstance(update, Text):
            yield update
            continue
        # Join first: the code may be in neither piece by itself.
        text = CODE.sub(MASK, held + update.text)
        unfinished = UNFINISHED.search(text)
        cut = unfinished.start() if unfinished else len(text)
        ready, held = text[:cut], text[cut:]
        if ready:
            yield Text(ready)
    # Only a normal end gets here, and it proves that the tail is no code.
    if held:
        yield Text(held)
