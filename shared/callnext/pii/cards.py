"""Payment cards: 12 to 19 digits, grouped as cards are, that pass the Luhn checksum.

One number in ten passes the checksum by chance, so the first digits count too.
"""

import re

from .folding import Spans
from .labels import Context, label_before, named_otherwise

GAP = r"(?: ?- ?|  ?|\.)"
# A lookahead takes no text, so each group of digits gets its turn as the first.
CANDIDATE = re.compile(
    r"(?<!\d)(?<!\d\.)"  # not the decimals of 0.4111111111111111
    rf"(?=(\d{{12,19}}+|\d{{4,12}}+{GAP}\d{{3,13}}+(?:{GAP}\d++){{0,3}}))"
)
GROUP = re.compile(r"\d+")
LAYOUTS = re.compile(  # the count of digits in each group
    r"1\d|4 4 4( [1-7]| 4 [1-3])?|4 4 [5-8]|4 6 [45]|4 5 6|4 3 3 3|6 13|8 8|8 4 4|4 8 4|4 12|12 4"
)
COMMON = re.compile(
    r"""4\d{15}                                      # Visa
      | (?:5[1-5]|2[2-7])\d{14}                      # Mastercard, Mir
      | 3[47]\d{13}                                  # American Express
      | 3[0689]\d{12}                                # Diners Club
      | (?:35|6\d)\d{14}                             # JCB, Discover, UnionPay, RuPay
    """,
    re.VERBOSE,
)
# Maestro, UATP, older Visa and JCB, and the national schemes. Left out are the first digits of
# a time since 1970, of 20240501123000, and of most bar codes.
RARE = re.compile(r"(?!(\d)\1+$)(?:(?:[456]|06)\d+|1\d{14}|(?:2[1-9]|[3789]\d)\d{12,})")
PART_BEFORE = re.compile(r"(?<=[A-Za-z$+])|(?<=\w-)|(?<=\b\d{4} )\d{4} ")
PART_AFTER = re.compile(r"[A-Za-z]|\.\d|(?<= \d\d)/\d|(?<=-\d{4})-\d|(?<= \d{4}) \d{4}\b(?![-/])")


def find(text: str, context: Context) -> Spans:
    for found in CANDIDATE.finditer(text):
        start = found.start()
        groups = list(GROUP.finditer(text, start, found.end(1)))
        for count in range(len(groups), 0, -1):
            end = groups[count - 1].end()
            parts = [group[0] for group in groups[:count]]
            if is_card(parts, text, context, start, end):
                yield start, end
                break


def is_card(parts: list[str], text: str, context: Context, start: int, end: int) -> bool:
    digits = "".join(parts)
    if len(digits) < 12 or not LAYOUTS.fullmatch(" ".join(str(len(part)) for part in parts)):
        return False
    if not adds_up(digits):  # with a label, it is a card with a mistyped digit
        return bool(COMMON.fullmatch(digits)) and label_before(context, start) == "card"
    if COMMON.fullmatch(digits):
        return True
    # A rarer card must not be a part of some longer code, and the words before it count.
    if PART_BEFORE.match(text, start) or PART_AFTER.match(text, end):
        return False
    if (label := label_before(context, start)) in ("card", "phone"):
        return label == "card"
    return bool(RARE.fullmatch(digits)) and not named_otherwise(context, start, "card")


def adds_up(digits: str) -> bool:
    from stdnum import luhn

    return luhn.is_valid(digits)
