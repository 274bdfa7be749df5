"""In a CSV file or a Markdown table, the label of a value is the heading of its column."""

import re

from .labels import has_noun, heading_kind
from .matches import Match

LONGEST_HEADER = 1000  # characters
# A heading has a few words, unlike most parts of a sentence. It may be longer if no space leads it.
SHORT = " *+" + r"[^,;\t|{}=:\n ]*+ *+" * 4
LONG = r"(?!(?<=[,;]) )[^,;\t|{}=\n]{0,200}+"
CELLS = rf"{SHORT}(?P<separator>[,;\t|])(?!\s*?\n)(?:(?:{SHORT}|{LONG})(?:(?P=separator)|$))++\n"
HEADER = re.compile(CELLS, re.MULTILINE)
PROSE = re.compile(rf"(?:(?!{CELLS}).*+\n++)*+(?P<header>.*+\n)?", re.MULTILINE)
NUMBER = re.compile(r"\d{3}")  # "Phone 555 0132" is no heading
NAME_END = '":'  # in JSON, a string may follow that holds a table
OUTSIDE = re.compile(rf"\n|{NAME_END}")


class Table:
    """Follows a text piece by piece, and knows which column it has come to."""

    def __init__(self) -> None:
        self.kinds: list[str | None] = []  # one for each column; empty outside a table
        self.stops = OUTSIDE
        self.line = ""
        self.column = 0
        self.quoted = False
        self.last = "\n"  # the last character that was not a space

    def read(self, text: str) -> list[Match]:
        """The cells in this piece whose headings are labels."""
        cells, at = [], 0
        while at < len(text):
            if not self.kinds and not self.line:
                at = skip_prose(text, at)
            stop = self.stops.search(text, at)
            end = stop.end() if stop else len(text)
            if self.column < len(self.kinds) and (kind := self.kinds[self.column]):
                cells.append(Match(kind, at, end))
            piece, at = text[at:end], end
            if len(self.line) <= LONGEST_HEADER:
                self.line += piece
            if stop:
                self.step(stop[0], (self.last + piece[:-1]).rstrip(" ")[-1])
            self.last = piece.rstrip(" ")[-1:] or self.last
        return cells

    def step(self, stop: str, previous: str) -> None:
        if stop == NAME_END:
            self.line, self.column, self.quoted = "", 0, False
            self.kinds, self.stops = [], OUTSIDE
        elif stop == '"':  # it opens a cell only at the start: 5" is a size
            self.quoted = not self.quoted and bool(self.stops.match(previous))
        elif not self.quoted and stop == "\n":
            self.end_line()
        elif not self.quoted:
            self.column += 1

    def end_line(self) -> None:
        line, columns = self.line, self.column + 1
        self.line, self.column = "", 0
        if columns == len(self.kinds):
            return
        if columns == 1:
            self.kinds, self.stops = [], OUTSIDE
        header = HEADER.fullmatch(line) if len(line) <= LONGEST_HEADER else None
        if not header or not has_noun(line):
            return
        separator = header["separator"]
        kinds = [
            None if NUMBER.search(cell) else heading_kind(cell) for cell in line.split(separator)
        ]
        if set(kinds) - {None, "other"}:
            self.kinds = kinds
            self.stops = re.compile(f'(?<!"){NAME_END}|[\n"{separator}]')


def skip_prose(text: str, at: int) -> int:
    """The start of the first line that could be a header."""
    in_json = text.find(NAME_END, at)
    for prose in PROSE.finditer(text, at, len(text) if in_json < 0 else in_json):
        if not prose["header"]:
            return prose.end()
        if has_noun(prose["header"]):
            return prose.start("header")
    return at
