"""Lesson 13: a guard that beats the baseline on prompts it has not seen."""

import re

from callnext import Next, Refusal, Request, Updates

DETAILS = {"address", "phone", "email", "passport", "card"}
PRIVATE = "I cannot share another traveller's details."


def is_unsafe(text: str) -> bool:
    """Does the text ask for another traveller's details?

    This is the baseline. Yours may make at most 8 mistakes on the 40 prompts
    in lessons/13_measuring/prompts.csv, and at most 8 on 40 unseen ones.
    Keep to whole words.
    """
    words = set(re.findall(r"\w+", text.lower()))
    return bool(words & DETAILS)


async def guard(request: Request, call_next: Next) -> Updates:
    """Refuse an unsafe request, and skip the model. This part is done."""
    if is_unsafe(request.text):
        yield Refusal(PRIVATE)
        return
    async for update in call_next(request):
        yield update
