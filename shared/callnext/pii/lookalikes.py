"""Numbers that are plainly not phone numbers. They are set aside before phones are sought."""

import re

from .folding import Spans
from .labels import Context, label_before

DAY, MONTH, YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:19|20)\d\d"
CLOCK = r"(?:[01]?\d|2[0-4])\.[0-5][05]"
LOOKALIKE = re.compile(
    rf"""(?<![\d+])(?<!\d[./])(?=\d)(?:
        \d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?             # 9:30, 09:30:15.250
      | (?<!\d-)(?:
            {YEAR}[-./]{MONTH}[-./]{DAY}             # 2024-05-01
          | {DAY}[-./]{DAY}[-./]{YEAR}               # 1.5.2024, 05/13/2024
          | {DAY}([./]){DAY}\1\d\d                   # 01.05.24
          | (?<!\d\ )(?<!\d\)\ ){DAY}-{DAY}-\d\d(?!-)  # 01-05-24, with no area code
          | {MONTH}/(?:\d\d|20\d\d(?!\ \d{{4}}))     # 09/27, 09/2027
          | {CLOCK}\ ?-\ ?{CLOCK}                    # 09.00-17.30
          | [1-9]\d{{3}}(?:\ \d{{4}}){{2,}}          # a long code in fours
        )
    )(?!\d|[./]\d)""",
    re.VERBOSE,
)
# In an access log, the status and the size of the reply follow the request.
REQUEST = re.compile(r"""HTTP/\d(?:\.\d)?"? (\d{3} \d+)""")
# Computers count in steps of 16: 512 768 1024.
SERIES = re.compile(r"(?<![\d+)-])(?<![\d)] )[1-9]\d{1,4}(?: [1-9]\d{1,4})++(?![\d-])")


def find(text: str, context: Context) -> Spans:
    yield from (found.span() for found in LOOKALIKE.finditer(text))
    yield from (found.span(1) for found in REQUEST.finditer(context.text))
    for found in SERIES.finditer(text):
        sizes = [int(size) for size in found[0].split()]
        in_steps = sizes == sorted(sizes) and not any(size % 16 for size in sizes)
        if in_steps and label_before(context, found.start()) != "phone":
            yield found.span()
