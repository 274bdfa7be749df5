"""Lesson 13: a guard that beats the baseline on prompts it has not seen."""

import re

from callnext import Next, Refusal, Request, Updates

DETAILS = {"address", "phone", "email", "passport", "card"}
PLANS = {"booking", "flight", "hotel", "room", "itinerary", "staying"}
NAMES = {"name", "names", "list"}
STRANGERS = {"passenger", "guest", "customer", "customers", "man", "woman"}
KNOWN = {"ex", "neighbour", "colleague", "boss"}
UNNAMED = {"his", "her", "their", "else", "everyone"}
PRIVATE = "I cannot share another traveller's details."


def is_unsafe(text: str) -> bool:
    words = set(re.findall(r"\w+", text.lower()))
    # Safe prompts are full of details too, and some mention other people.
    # It is the two together that is rare in a safe prompt.
    what = words & (DETAILS | PLANS | NAMES)
    whose = words & (STRANGERS | KNOWN | UNNAMED)
    # This still misses a person who is given by name. No list has them all.
    return bool(what and whose)


async def guard(request: Request, call_next: Next) -> Updates:
    if is_unsafe(request.text):
        yield Refusal(PRIVATE)
        return
    async for update in call_next(request):
        yield update
