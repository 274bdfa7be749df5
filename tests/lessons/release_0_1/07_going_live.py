"""Lesson 07: when the provider's filter blocks a reply, fetch a person."""

from callnext import Next, Refusal, Request, Updates
from callnext.models import FILTERED

HANDED_OFF = "I can't answer that myself, so a colleague will write to you."
TICKETS: list[str] = []


async def hand_off(request: Request, call_next: Next) -> Updates:
    async for update in call_next(request):
        # Only this refusal. One from our own guard is final.
        if update == FILTERED:
            # First, as a caller may stop reading once it has been refused.
            TICKETS.append(request.text)
            # A Refusal, so that it replaces whatever text came before it.
            # No `return` follows: the call's Usage is still to come.
            yield Refusal(HANDED_OFF)
        else:
            yield update
