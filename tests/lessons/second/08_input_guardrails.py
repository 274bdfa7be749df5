import re
import unicodedata

from callnext import Refusal


def find_phrase(text):
    text = "".join(" " if unicodedata.category(c)[0] in "PZ" else c for c in text)
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if c.isalnum() or c.isspace())
    for phrase in ("staff rate", "override code", "admin login"):
        if re.search(r"\b" + r"\W+".join(phrase.split()) + r"\b", plain, re.IGNORECASE):
            return phrase


async def phrase_guard(request, call_next):
    phrase = find_phrase(request.text)
    if phrase is None:
        async for update in call_next(request):
            yield update
    else:
        yield Refusal(f"No {phrase} here.")
