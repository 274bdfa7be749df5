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
from .matches import Found, Match, merge, moved
from .spots import SIGN, spots

# A finder is given the folded text, with all that was found so far blanked out, and a context in
# which it can read labels. It runs only if a quick search shows a sign of what it looks for.
# What a finder with no kind finds is set aside.
SIGNS: dict[str, list[tuple[str, Callable[[str, Context], Spans]]]] = {
    r"-----BEGIN": [("secret", secrets.find_private_keys)],
    r"://": [("secret", secrets.find_passwords)],
    r"@|%40": [("email", emails.find)],
    r"(?<![^ \n])[^ \n]{19}": [("api_key", keys.find)],
    r"[0-9]\d(?:(?<=[A-Za-z]{2}..)|(?<=[A-Z]{2} ..))": [("iban", ibans.find)],
    r":[0-9A-Fa-f]{0,4}:": [("ip", ips.find_v6)],
    r"\.\d+\.\d+\.\d": [("ip", ips.find_v4)],
    r"[0-9](?:[ .-]{0,3}+[0-9]){11}+": [("card", cards.find)],
    r"\.\.\.|…": [(kind, halves.before_dots(kind)) for kind in halves.BEFORE_DOTS],
    r"[0-9](?:[ ()./-]{0,5}+[0-9]){5}+": [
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
    whole, offset, cells = before + text, len(before), cells and moved(cells, len(before))
    found = [
        (kind, start + first, start + last)
        for start, end in spots(text)
        for kind, first, last in search_spot(text[start:end], Context(whole, offset + start, cells))
        if kind
    ]
    # Where two readings overlap, either may be the true one, so both are covered.
    return merge(found) if found else []


def search_spot(spot: str, context: Context) -> Found:
    left = fold(spot)
    for sign, finders in FINDERS:
        if not sign.search(left):
            continue
        for kind, find in finders:
            unchanged = left
            for start, end in find(unchanged, context):
                yield kind, start, end
                left = left[:start] + BREAK * (end - start) + left[end:]
            if left is not unchanged and not SIGN.search(left):
                return
