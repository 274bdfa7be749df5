"""Spell any text in ASCII, one character for one, so that positions stay the same.

Patterns then need only one spelling of a digit, a dash or a space.
"""

import unicodedata
from collections.abc import Iterator

Spans = Iterator[tuple[int, int]]

BREAK = "\n"  # stands for every character that no value can contain
UNSPACED = ("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")  # as well as the wide scripts
SPECIAL = {"—": BREAK, "…": "…", "−": "-", "ー": "-", "’": "'", "円": "$", "元": "$", "원": "$"}
BY_CATEGORY = {"Zs": " ", "Pd": "-", "Cf": "-", "Sc": "$"}  # Cf: invisible characters


def fold(text: str) -> str:
    return text.translate(TABLE)


def stand_in(char: str) -> str:
    if char in SPECIAL:
        return SPECIAL[char]
    if len(plain := unicodedata.normalize("NFKC", char)) == 1 and " " <= plain <= "~":
        return plain
    category = unicodedata.category(char)
    if category == "Nd":
        return str(unicodedata.digit(char))
    if category[0] not in "LM":
        return BY_CATEGORY.get(category, BREAK)
    # Where words have no spaces between them, an address begins where the script ends.
    if unicodedata.east_asian_width(char) in "WH" or unicodedata.name(char, "").startswith(
        UNSPACED
    ):
        return BREAK
    return "Q" if char.isupper() else "q"


class Table(dict[int, str]):
    def __missing__(self, code: int) -> str:
        return self.setdefault(code, stand_in(chr(code)))


TABLE = Table()
