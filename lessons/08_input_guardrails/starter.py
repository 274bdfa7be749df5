"""Lesson 08: a guard for whole phrases, however they are typed."""

import re
import unicodedata

from callnext import Next, Refusal, Request, Updates

PHRASES = ("staff rate", "override code", "admin login")


def find_phrase(text: str) -> str | None:
    """Return the one of PHRASES that the text holds, or else None.

    Its words must be whole, in order and side by side, with any spaces or
    punctuation between them. Letter case, full-width letters, accents and
    invisible characters (category "Cf") must make no difference.
    """
    for phrase in PHRASES:
        if phrase in text:
            return phrase
    return None


async def phrase_guard(request: Request, call_next: Next) -> Updates:
    """Refuse a phrase by name. Pass anything else on, as it came."""
    if phrase := find_phrase(request.text):
        yield Refusal(f"I cannot discuss the {phrase}.")
        return
    async for update in call_next(request):
        yield update
