"""Phone numbers that their shape gives away: a country code, an area code or a trunk prefix.

Numbers are not checked against those in service: a mistyped one is personal too.
"""

import re
from functools import cache

from .folding import Spans
from .labels import Context, label_before, named_otherwise

GAP = r"(?:\ ?[-/]\ ?|\.|\ {1,2})"
DIGIT = rf"(?:{GAP}?\d)"
GROUP = r"(?:\(\d{1,5}(?:[\ -]\d{1,4})?\)|\d++)"
BEGINS = r"(?<![A-Za-z0-9$])(?<!\d[-.])"
ENDS = r"(?![-.]?\d|(?![xX]\d|[eE]xt)[A-Za-z])"
EXTENSION_WORD = r"(?i:x|ext|extn|extension|poste|ramal|int)[.:]?"
EXTENSION = re.compile(rf",? ?{EXTENSION_WORD} ?\d{{1,6}}(?!\d)")

INTERNATIONAL = re.compile(
    rf"(?=[(+0])(?<!\d)(?P<prefix>\(?\+\ ?\(?|{BEGINS}\(?(?:00|011(?=[\ -]))[\ -]?)"
    rf"[1-9]\d*+\)?(?:{GAP}?{GROUP}){{0,12}}"
)
TEN_DIGITS = re.compile(
    rf"""(?=[\d(]){BEGINS}
        (?:[018](?:[\ .-]|(?=\()))?(?:\(\d{{3}}\){GAP}?|(?!1\d\d\ )\d{{3}}{GAP})\d{{3}}
        (?: {GAP}\d{{4}}                             # (415) 555-0132
          | -\d\d-\d\d                               # 8 912 345-67-89
        ){ENDS}""",
    re.VERBOSE,
)
# A number of full length that ends in four digits and a space is over: more digits are not its own.
AREA_CODE = re.compile(
    rf"""(?=[018(]){BEGINS}(?:
        (?:[018]\ ?)?\((?!(?:19|20)\d\d\))\d[\ -]?\d{{1,4}}\)  # (11) 91234-5678, but not a year
            (?:{DIGIT}{{7,8}}(?<=\d{{4}})(?=\ )|{DIGIT}{{5,10}})
      | 0[1-9](?:[\ .-]\d\d){{4}}(?!\ \d\d\b(?!\ \d))         # 06 12 34 56 78
      | (?!\d{{5}}[\ -]\d{{4}}\b(?!{GAP}\d))                  # a trunk 0, but not 02134-1234,
        (?!\d{{4,5}}\ \d{{4,5}}\ [A-Z][a-z]|\d{{13}})         # a house number, a bar code,
        (?!(?<=\d\ )\d{{3}}\ \d{{3}}\ \d{{3}}\b)              # or the end of 1 050 000 000
        0\ ?[1-9](?:{DIGIT}{{8,9}}(?<=\d{{4}})(?=\ )|{DIGIT}{{7,11}})
    ){ENDS}""",
    re.VERBOSE,
)
AMOUNT = re.compile(r"\d+\.\d+|.*[ .]\d{3}\.\d\d|\d{1,3}(?:[ .]\d{3})*[ .]000")
UNIT = re.compile(r",\d\d\b(?![-.,]?\d)| ?(?:[$%](?!\d)|(?i:usd|eur|euros?|gbp|dollars|kr|km)\b)")
HYPHENATED = re.compile(r"(?<=[A-Za-z]-)")


def find_international(text: str, context: Context) -> Spans:
    """After + or 00 comes a country code, which says how many digits belong to the number."""
    at = 0
    while found := INTERNATIONAL.search(text, at):
        at, digits, possible, plausible = found.end("prefix"), "", 0, 0
        for group in re.finditer(r"(\d+)(?=([-.)]\d)?)", text[at : found.end()]):
            digits += group[1]
            if 8 <= len(digits) <= 16:
                plausible = at + group.end()
            if not group[2] and is_possible(digits):  # a dash or a dot means that it goes on
                possible = at + group.end()
        # A bare + is sign enough, even if the length is wrong for the country.
        end = possible or (plausible if found["prefix"].endswith("+") else 0)
        number = text[at:end]
        if not end or (len(digits) < 11 and (AMOUNT.fullmatch(number) or UNIT.match(text, end))):
            continue  # +1 200 000
        if "+" in found["prefix"] or not is_code(text, context, found.start()):
            unclosed = text[found.start()] == "(" and ")" not in number
            yield found.start() + unclosed, (at := with_extension(text, end))


def is_possible(digits: str) -> bool:
    for size in (1, 2, 3):  # no country code is the start of another
        if lengths := lengths_in(digits[:size]):
            national = digits[size:]
            return len(digits) >= 8 and not lengths.isdisjoint(
                (len(national), len(national.removeprefix("0")))  # +44 (0)20
            )
    return False


@cache
def lengths_in(country_code: str) -> frozenset[int]:
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE, PhoneMetadata

    code = int(country_code)
    lengths: set[int] = set()
    for region in COUNTRY_CODE_TO_REGION_CODE.get(code, ())[:1]:
        plan = PhoneMetadata.metadata_for_region_or_calling_code(code, region)
        if plan and plan.general_desc:
            lengths.update(plan.general_desc.possible_length)
    return frozenset(lengths)


def find_ten_digits(text: str, context: Context) -> Spans:
    return find_shape(TEN_DIGITS, text, context)


def find_area_code(text: str, context: Context) -> Spans:
    return find_shape(AREA_CODE, text, context)


def find_shape(shape: re.Pattern[str], text: str, context: Context) -> Spans:
    """These shapes are phone numbers, unless the word before them says otherwise."""
    for found in shape.finditer(text):
        if "(" in found[0] or not is_code(text, context, found.start()):
            yield found.start(), with_extension(text, found.end())


def is_code(text: str, context: Context, start: int) -> bool:
    """As in "booking 0123456789" and BK-0123456789, but not Tel-0123456789."""
    if HYPHENATED.match(text, start):
        return label_before(context, start) != "phone"
    return named_otherwise(context, start, "phone")


def with_extension(text: str, end: int) -> int:
    extension = EXTENSION.match(text, end)
    return extension.end() if extension else end
