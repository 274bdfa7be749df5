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
    # Wait first. Other runs of this session may add strikes meanwhile.
    abusive = await is_abusive(request.text)
    # The session's state, so that one customer's strikes are hers alone.
    state = request.session.state
    # No await or yield comes between this read and the write below.
    count = state.get("strikes", 0)
    if count >= LIMIT:
        yield Refusal(CLOSED)
        return
    if abusive:
        # Count before the yield: the caller may never ask for more.
        state["strikes"] = count + 1
        yield Refusal(WARNING)
        return
    async for update in call_next(request):
        yield update
