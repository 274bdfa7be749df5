"""Numbers that are plainly not phone numbers. They are set aside before phones are sought."""

import re

from .folding import Spans
from .labels import Context, label_before

DAY, MONTH, YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:19|20)\d\d"
CLOCK = r"(?:[01]?\d|2[0-4])\.[0-5][05]"
LOOKALIKE = re.compile(
    rf"""(?=\d\d?[-./:]|\d{{4}}[-./\ ])(?<![\d+])(?<!\d[./])(?:
        \d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?             # 9:30, 09:30:15.250
      | (?<!\d-)(?:
            {YEAR}[-./]{MONTH}[-./]{DAY}             # 2024-05-01
          | {DAY}[-./]{DAY}[-./]{YEAR}               # 1.5.2024, 05/13/2024
          | {DAY}([./]){DAY}\1\d\d                   # 01.05.24
          | (?<!\d\ )(?<!\d\)\ ){DAY}-{DAY}-\d\d(?!-)  # 01-05-24, with no area code
          | {MONTH}/(?:\d\d|20\d\d(?!\ \d{{4}}))     # 09/27, 09/2027
          | {CLOCK}\ ?-\ ?{CLOCK}                    # 09.00-17.30
          | [1-9]\d?\.\d\.\d+                        # 9.0.0167, a version
          | [1-9]\d{{3}}(?:\ \d{{4}}){{2,}}          # a long code in fours
        )
    )(?!\d|[./]\d)""",
    re.VERBOSE,
)
SINGLE_DIGITS = re.compile(r"\d(?<!\d\d)(?: \d\b){19,}")  # too many for a number read aloud
CODE_POINTS = re.compile(r"U\+[\dA-F]{4}-[\dA-F]{4}\b")
SERIES = re.compile(r"[1-9](?<![\d+)-].)(?<![\d)] .)\d{1,9}+(?: \d{1,10}+)++(?!-)")
REQUEST = re.compile(r"""HTTP/\d(?:\.\d)?"? \Z""")


def find(text: str, context: Context) -> Spans:
    for pattern in (LOOKALIKE, SINGLE_DIGITS, CODE_POINTS):
        for found in pattern.finditer(text):
            yield found.span()
    for found in SERIES.finditer(text):
        if is_technical([int(size) for size in found[0].split()], context, found.start()):
            yield found.span()


def is_technical(numbers: list[int], context: Context, at: int) -> bool:
    """A status and a size in an access log, or sizes that rise in steps of 16: 512 768 1024."""
    if REQUEST.search(context.before(at, 12)):
        return True
    in_steps = numbers == sorted(numbers) and not any(number % 16 for number in numbers)
    return in_steps and label_before(context, at) != "phone"
