"""Lesson 12: three strikes, and the conversation is closed."""

import asyncio

from callnext import Next, Refusal, Request, Updates

LIMIT = 3
WARNING = "Please keep it polite."
CLOSED = "This conversation is closed."


async def is_abusive(text: str) -> bool:
    """Stands in for a moderation service. Other runs go on while it waits."""
    await asyncio.sleep(0.001)
    return any(word in text.lower() for word in ("idiot", "useless"))


async def strikes(request: Request, call_next: Next) -> Updates:
    """Keep a count of strikes in request.session.state.

    With LIMIT strikes, refuse every message with CLOSED. Until then, refuse
    a message that `is_abusive` with WARNING, and count one strike for it.
    Judge only the new turn, and count the strike even if the caller stops
    reading at the refusal. Only other messages reach `call_next`. Pass on
    each update as it arrives, and any error.

    Runs of one session may overlap. A message that was waiting for
    `is_abusive` when the last strike came is refused with CLOSED too.
    """
    async for update in call_next(request):
        yield update
