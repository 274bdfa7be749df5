"""US social security numbers. Nine digits with no gaps count only after a label."""

import re

from .folding import Spans
from .labels import Context, label_before, named_otherwise

CANDIDATE = re.compile(
    r"(?<![A-Za-z0-9+])(?<!\d[-.])"
    r"(?!000|666)\d{3}([-. ]?)(?!00)\d\d\1(?!0000)\d{4}"  # no number is issued with these parts
    r"(?![A-Za-z0-9]|[-.]\d)"
)


def find(text: str, context: Context) -> Spans:
    for found in CANDIDATE.finditer(text):
        if found[1]:
            believed = not named_otherwise(context, found.start(), "ssn")
        else:
            believed = label_before(context, found.start(), reach=3) == "ssn"
        if believed:
            yield found.span()
