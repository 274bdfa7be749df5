"""In a CSV file or a Markdown table, the label of a value is the heading of its column."""

import re

from .labels import heading_kind
from .matches import Match

LONGEST_HEADER = 1000  # characters
HEADER = re.compile(
    r"""(?:.*":\ ?")?                                # the table may be a string in JSON
    (?P<cells>
        [^,;\t|{}=:]{0,40}+ (?P<separator>[,;\t|])
        (?: [^,;\t|{}=:]{0,40}+ (?P=separator) )*+ [^,;\t|{}=:]{0,40}+
    )""",
    re.VERBOSE,
)
LINE_END = re.compile(r"\n")


class Table:
    """Follows a text piece by piece, and knows which column it has come to."""

    def __init__(self) -> None:
        self.kinds: list[str | None] = []  # one for each column; empty outside a table
        self.stops = LINE_END
        self.line = ""
        self.column = 0
        self.quoted = False
        self.last = "\n"  # the last character that was not a space

    def read(self, text: str) -> list[Match]:
        """The cells in this piece whose headings are labels."""
        cells, at = [], 0
        while at < len(text):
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
        if stop == '"':  # it opens a cell only at the start: 5" is a size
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
            self.kinds, self.stops = [], LINE_END
        if len(line) <= LONGEST_HEADER and (header := HEADER.fullmatch(line)):
            kinds = [heading_kind(cell) for cell in header["cells"].split(header["separator"])]
            if set(kinds) - {None, "other"}:
                self.kinds, self.stops = kinds, re.compile(f'[\n"{header["separator"]}]')
