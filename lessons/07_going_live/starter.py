"""Lesson 07: when the provider's filter blocks a reply, fetch a person."""

from callnext import Next, Refusal, Request, Updates
from callnext.models import FILTERED

HANDED_OFF = "I can't answer that myself, so a colleague will write to you."
TICKETS: list[str] = []


async def hand_off(request: Request, call_next: Next) -> Updates:
    """When an update is equal to FILTERED, hand off to a person.

    Append request.text to TICKETS, and then yield Refusal(HANDED_OFF) in its
    place. Pass on every other update as it comes, other refusals included.
    Let an error reach the caller, and open no ticket for it.
    """
    async for update in call_next(request):
        yield update
