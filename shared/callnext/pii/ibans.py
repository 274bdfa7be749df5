"""Bank accounts: a country, that country's length, and a checksum."""

import re
from functools import cache

from .folding import Spans
from .labels import Context, label_before

START = r"(?:[A-Za-z]{2}|(?<![A-Z])[A-Z]{2}\ )\d\d"
GAP = r"(?:-|(?<![A-Za-z]{5}) )"  # a space after five letters ends a word, not a group
CANDIDATE = re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=IBAN)){START}(?=(?:{GAP}?[A-Za-z0-9]){{11}})")
# Some countries, such as Iran and Morocco, use IBANs but are not in the official registry.
UNREGISTERED = re.compile(r"[A-Z]{2}\d\d ?[A-Z\d]{4}(?: ?\d{4}){3,6}(?: ?\d{1,3})?\b")


def find(text: str, context: Context) -> Spans:
    for start in CANDIDATE.finditer(text):
        found = pattern_for(start[0][:2].upper()).match(text, start.start())
        if not found or sum(map(str.isdigit, found[0])) < 7:
            continue  # or one sentence in 97 that starts "BA24 is the" would pass
        if adds_up(found[0]) or label_before(context, found.start()) == "iban":
            yield found.span()


@cache
def pattern_for(country: str) -> re.Pattern[str]:
    from stdnum import numdb

    layout = numdb.get("iban").info(country)[0][1].get("bban")  # such as "4!a6!n8!n"
    if not layout:
        return UNREGISTERED
    length = sum(map(int, re.findall(r"\d+", layout)))
    return re.compile(rf"{START}(?:{GAP}?[A-Za-z0-9]){{{length}}}(?![A-Za-z0-9])")


def adds_up(candidate: str) -> bool:
    from stdnum.iso7064 import mod_97_10

    iban = re.sub("[ -]", "", candidate).upper()
    return mod_97_10.is_valid(iban[4:] + iban[:4])
