"""Run each finder over one stretch of text, the surest first."""

import re
from collections.abc import Callable

from . import (
    cards,
    emails,
    halves,
    ibans,
    ips,
    keys,
    local_phones,
    lookalikes,
    phones,
    secrets,
    ssns,
)
from .folding import BREAK, Spans, fold
from .labels import Context
from .matches import Match, merge, moved

# A finder is given the folded text, with all that was found so far blanked out, and a context in
# which it can read labels. It runs only if a quick search shows a sign of what it looks for.
# What a finder with no kind finds is set aside.
SIGNS: dict[str, list[tuple[str, Callable[[str, Context], Spans]]]] = {
    r"-----BEGIN": [("secret", secrets.find_private_keys)],
    r"://": [("secret", secrets.find_passwords)],
    r"@|%40": [("email", emails.find)],
    r"[ \n][^ \n]{19}": [("api_key", keys.find)],
    r"\d\d(?:(?<=[A-Za-z]{2}..)|(?<=[A-Z]{2} ..))": [("iban", ibans.find)],
    r":[0-9A-Fa-f]{0,4}:": [("ip", ips.find_v6)],
    r"\.\d+\.\d+\.\d": [("ip", ips.find_v4)],
    r"\d(?:[ .-]{0,3}\d){11}": [("card", cards.find)],
    r"\.\.\.|…": [(kind, halves.before_dots(kind)) for kind in halves.BEFORE_DOTS],
    r"\d(?:[ ()./-]{0,5}\d){5}": [
        ("", lookalikes.find),
        ("phone", phones.find_international),
        ("ssn", ssns.find),
        ("phone", phones.find_ten_digits),
        ("phone", phones.find_area_code),
        ("phone", local_phones.find),
    ],
}
FINDERS = [(re.compile(sign, re.ASCII), finders) for sign, finders in SIGNS.items()]


def search(text: str, before: str, cells: list[Match]) -> list[Match]:
    """The values in `text`, which has no escapes left. `before` is read only for labels."""
    offset = len(before) + 1
    left = BREAK * offset + fold(text)
    context = Context(BREAK + before + text, moved(cells, offset))
    matches: list[Match] = []
    for sign, finders in FINDERS:
        if not sign.search(left, offset - 1):
            continue
        for kind, find in finders:
            # Where two readings overlap, either may be the true one, so both are covered.
            if found := [(kind, *span) for span in find(left, context) if span[0] >= offset]:
                left = blanked(left, merged := merge(found))
                matches += merged if kind else []
                if not sign.search(left, offset - 1):
                    break
    return moved(merge(matches), -offset) if matches else []


def blanked(text: str, matches: list[Match]) -> str:
    pieces, done = [], 0
    for _, start, end in matches:
        pieces += [text[done:start], BREAK * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])
