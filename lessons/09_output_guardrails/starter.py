"""Lesson 09: cut a streaming reply off after so many sentences."""

from callnext import Next, Request, Text, Updates

SENTENCES = 2


async def keep_it_short(request: Request, call_next: Next) -> Updates:
    """Pass on the first SENTENCES sentences of the reply, and stop reading.

    A sentence ends at ".", "!" or "?" when white space follows. Keep that
    last mark, and drop the white space and all that follows. Add nothing.

    Pass the text on as it comes. A chunk can be empty, or end anywhere.
    Up to the cut, errors and other kinds of update pass unchanged. A shorter
    reply keeps all its text. Runs can overlap, and each has its own count.
    """
    async for update in call_next(request):
        yield update
