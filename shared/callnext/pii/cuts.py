"""Places where a text can be cut in two without changing what is found in it."""

import re

from . import ibans, phones, secrets
from .escapes import unescaped
from .folding import fold

# Such a place follows a space or a character that no value can contain.
CANDIDATE = re.compile(r"\n| (?![\d+])")  # matched backwards
GOES_ON = re.compile(
    rf"""(?:
        [\d+][\ ()./-]{{0,4}}                        # a number, which may go on
      | \d,?\ ?{phones.EXTENSION_WORD} | \d,         # or get an extension
      | (?<![A-Z])[A-Z]{{2}}                         # a country, or a longer part of an IBAN
      | {ibans.START}[A-Za-z0-9\ -]{{0,60}}(?<![A-Za-z]{{5}})
    )\ \Z""",
    re.VERBOSE,
)
TWO_DIGITS = re.compile(r"[A-Za-z] ?\d\d")  # with none of these, only the last few characters count
URL = re.compile(r"://\S*\Z")  # its password may hold any character


def last_cut(text: str, known: int) -> int:
    """The last such place in `text`, or 0. The first `known` characters are known to have none."""
    end = len(text)
    while end > known:
        start = max(known, end - 32)  # in prose it is near the end, so fold only a little
        for candidate in CANDIDATE.finditer(fold(text[start:end])[::-1]):
            cut = end - candidate.start()
            if key := secrets.UNFINISHED.search(text, 0, cut):
                start = key.start()
                break
            if is_safe(text[max(0, cut - 400) : cut]):
                return cut
        end = start
    return 0


def is_safe(lead: str) -> bool:
    """Whether a cut may follow `lead`, which ends in a space or a break."""
    if lead[-1] == "\n":
        return True
    if not lead[-1].isspace() and URL.search(lead):
        return False
    recent = fold(unescaped(lead)[-72:])
    return not GOES_ON.search(recent, 0 if TWO_DIGITS.search(recent) else max(0, len(recent) - 16))
