"""The beginning of a value whose end was cut off. No checksum or length can confirm it."""

import re
from collections.abc import Callable

from . import escapes, ibans, keys, phones, secrets
from .folding import Spans, fold
from .labels import Context, label_before
from .matches import Match

ADDRESS = r"(?<![\w.%+'-])[\w.%+'-]+(?:@|%40?)[\w.-]*+"
GAP = r"(?:\.|[ ()+/-]{0,4})"
BEGINNINGS = [
    re.compile(pattern)
    for pattern in (
        ADDRESS,
        rf"(?:[+(]{{1,2}} ?)?\d(?:{GAP}\d)*+(?:,? ?{phones.EXTENSION_WORD} ?\d*|{GAP})",
        r"\b(?:IBAN)?(?:[A-Za-z]{2}|[A-Z]{2} )\d"
        rf"(?:\d(?:{ibans.GAP}?[A-Za-z0-9]){{0,30}}{ibans.GAP}?)?",
        r"(?<![\w:])(?=[A-Fa-f:]*\d|[A-Fa-f]*::)[\dA-Fa-f:]++[\d.]*+",  # IPv6
        rf"(?<![\w-])(?x:{keys.ISSUER}|A[KS]IA|SG\.|eyJ)[\w.-]*+",
    )
]
# These may hold any character, so they are sought in the text as it was written.
SECRET = re.compile(rf"(?:-----BEGIN[A-Z0-9 ]*+-*+\s*+\S*+|{secrets.USER}(?!\d+/)[^\s\"]*+)\Z")
LAST_WORD = re.compile(r"(?<![\w+/~.-])[\w+/~.-]++\Z")
ASSIGNED = re.compile(r"""(?:[:=]|(?i:bearer))[ "']*\Z""")
CODE = re.compile(r"(?<=[A-Z]{2}-)\d{1,6}\Z")  # BK-123456

# Enough of a value to give it away, where a layer has cut the text and marked the cut with dots.
BEFORE_DOTS = {
    "email": r"(?<![\w.%+'-])\w[\w.%+'-]*+@[A-Za-z](?:[\w-]|\.\w)*+",
    "iban": r"\b[A-Z]{2}\d\d ?[A-Z\d]{4}(?: ?[A-Z\d]){4,26}",
    "card": r"(?<![\w.])(?<!\d[ -])(?!20)[2-6]\d{3}(?:\d{8,14}|[ -]\d{4,6}(?:[ -]\d{1,5}){1,3})",
    "ssn": r"(?<![\w.-])\d{3}-\d\d-\d{1,3}",
    "phone": r"(?<![\w.-])(?:\(\d{3}\) ?|\d{3}-)\d{3}-\d{1,3}",
}


def before_dots(kind: str) -> Callable[[str, Context], Spans]:
    pattern = re.compile(rf"{BEFORE_DOTS[kind]}(?=(?:(?<=\d) |[.-])?(?:\.\.\.|…))")
    return lambda text, context: (found.span() for found in pattern.finditer(text))


def start_of_half(text: str, before: str) -> int:
    """Where the last thing in `text` begins, if more text could make a value of it."""
    if escape := escapes.UNFINISHED.search(text):
        text = text[: escape.start()]
    plain = escapes.unescaped(text)
    folded, context = fold(plain), Context(before + plain, len(before), [])
    starts = [len(plain)]
    for pattern in BEGINNINGS:
        starts += [found.start() for found in pattern.finditer(folded) if found.end() == len(plain)]
    if (code := CODE.search(folded)) and not label_before(context, code.start()):
        starts = [start for start in starts if start != code.start()]
    if secret := SECRET.search(plain):
        starts.append(secret.start())
    if (word := LAST_WORD.search(folded)) and is_key(word[0], context, word.start()):
        starts.append(word.start())
    return escapes.as_written([Match("", min(starts), len(plain))], text)[0].start


def is_key(word: str, context: Context, at: int) -> bool:
    """As in "api_key=ab" and "the key is a1B", but not "the key is under"."""
    ordinary = word.rstrip(".").isalpha() and word.islower()
    assigned = ASSIGNED.search(context.before(at))
    return bool(assigned or not ordinary) and label_before(context, at) == "key"
