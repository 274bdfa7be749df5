"""Lesson 08: a guard for whole phrases, however they are typed."""

import re
import unicodedata

from callnext import Next, Refusal, Request, Updates

PHRASES = ("staff rate", "override code", "admin login")


def find_phrase(text: str) -> str | None:
    # NFKD takes an accent off its letter, and makes it a character of its own.
    text = unicodedata.normalize("NFKD", text).casefold()
    # Drop these before splitting, or each would cut a word in two.
    kept = [c for c in text if unicodedata.category(c) not in ("Cf", "Mn")]
    words = re.findall(r"\w+", "".join(kept).replace("_", " "))
    # With one space on each side of every word, `in` finds only whole words.
    spaced = f" {' '.join(words)} "
    for phrase in PHRASES:
        if f" {phrase} " in spaced:
            return phrase
    return None


async def phrase_guard(request: Request, call_next: Next) -> Updates:
    if phrase := find_phrase(request.text):
        yield Refusal(f"I cannot discuss the {phrase}.")
        return
    # The plain copy was only for comparing. The model gets the original.
    async for update in call_next(request):
        yield update
