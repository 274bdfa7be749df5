"""Phone numbers with no prefix. They could be any number, so a label or the layout decides."""

import re

from .folding import Spans, fold
from .labels import Context, label_before
from .phones import AMOUNT, BEGINS, ENDS, GAP, GROUP, UNIT, is_code, with_extension

ANY_NUMBER = re.compile(rf"{BEGINS}(?=[\d(](?:[\ ()./-]{{0,5}}\d){{5}}){GROUP}(?:{GAP}?{GROUP})*+")
PART = re.compile(r"[^ /]{7,}")
AT_END = re.compile(ENDS)

# How national numbers are grouped, as the count of digits in each group.
LAYOUTS = re.compile(
    r"2 [678]|3 [4678]|4 [467]|5 5"
    r"|1 4 4|2 [345] 4|2 4 3|3 2 [23]|[34] 3 [34]|3 4 [34]|[23] 3 5"
    r"|2 2 2 2( 2)?|[23] 3 2 2|3 2 2 2|1 3 3 2 2|1 [34] (3 3|3 4|4 4)|2 1 4 4"
)
SOMETHING_ELSE = re.compile(
    r"""\d+0[ -]+\d+0 | 0\d{3}[ -]+\d{4}                       # 500-1000, 0915-1745
      | (?:1[5-9]|20)\d\d[ /-]+\d+ | \d+[ /-]+(?:19|20)\d\d    # 2024-0042, 117/2024
      | [01]\d\d-\d{4} | \d{3}-00\d\d                          # Japanese postcodes
      | \d+(?:\.\d+)+\.\d                                      # 6533.14.2
      | 1\d\d\ \d{3}\ \d{3,4}                                  # 123 456 789
    """,
    re.VERBOSE,
)
TIMESTAMP = re.compile(r"1[4-9]\d{8}(?:\d{3})?|(?:19|20)\d\d[01]\d[0-3]\d(?:\d{6})?")
WHOLE_FLOAT = re.compile(r"\d{9,15}\.0")  # as a spreadsheet or a data frame writes a number
LABEL_AFTER = re.compile(r"[ (-]{1,2}(?i:office|home|work|mobile|cell|fax|phone|tel)\b(?!:)")
NAME_AFTER = re.compile(r" [A-Z][A-Za-z.]")
NAME_BEFORE = re.compile(r"[A-Z][\w.]*,? \Z")


def find(text: str, context: Context) -> Spans:
    """Try each run of digits whole, then in parts: two numbers may stand side by side."""
    for found in ANY_NUMBER.finditer(text):
        spans = [found.span()]
        if not is_phone(text, context, *found.span()):
            parts = PART.finditer(text, *found.span())
            spans = [part.span() for part in parts if part[0] != found[0]]
            spans = [span for span in spans if is_phone(text, context, *span)]
        for start, end in spans:
            yield start, with_extension(text, end)


def is_phone(text: str, context: Context, start: int, end: int) -> bool:
    number = text[start:end]
    if WHOLE_FLOAT.fullmatch(number):
        return label_before(context, start) == "phone"
    size = sum(map(str.isdigit, number))
    if not 6 <= size <= (22 if " " in number else 15) or not AT_END.match(text, end):
        return False
    if TIMESTAMP.fullmatch(number) or (size < 10 and UNIT.match(text, end)):
        return False
    if AMOUNT.fullmatch(number) and (size < 9 or "." in number or "000 000" in number):
        return False
    if label_before(context, start) == "phone":
        return True
    if size == 6 or is_code(text, context, start):
        return False
    if LABEL_AFTER.match(text, end):
        return True
    # The longer the number, the further off a label may stand.
    label = label_before(context, start, reach=3 if size < 10 else 5)
    if label == "phone":
        return size > 8 or not (number.isdigit() or SOMETHING_ELSE.fullmatch(number))
    return (label is None or size > 8) and has_layout(text, context, start, end)


def has_layout(text: str, context: Context, start: int, end: int) -> bool:
    number = text[start:end]
    groups = re.findall(r"\d+", number)
    layout = " ".join(str(len(group)) for group in groups)
    if not LAYOUTS.fullmatch(layout) or SOMETHING_ELSE.fullmatch(number):
        return False
    if " " not in number:
        return True
    if len(groups) == 2 or ("-" in number and len(number) < 12 and number[0] != "0"):
        # Beside a name, these are a house number and a postcode.
        before = fold(context.before(start, 30))
        return not NAME_AFTER.match(text, end) and not NAME_BEFORE.search(before)
    counting_up = layout.startswith("2 2 2") and number.split() == sorted(groups)
    return not counting_up and not AMOUNT.fullmatch(number)
