"""Put a marker in the place of each value, in such a way that JSON stays JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator

from .matches import Found, Match, merge

Marker = Callable[[str, str], str]  # given the kind and the value

IN_STRING = r'(?:[^"\\\n]++|\\.)*+'
# After an opening bracket: strings, numbers, signs, and the letters of true, null and the like.
JSON = rf'[\[{{](?:"{IN_STRING}"\s*+:?|[\s\d,.+\-\[\]{{}}aeflnrstuyiEIN]++)*+'
OPEN_STRING = rf'"{IN_STRING}(?P<escape>\\)?'
JSON_AT_END = re.compile(
    rf'(?:[^\[{{]++|{JSON}(?!(?:"{IN_STRING}\\?)?\Z))*+(?P<json>{JSON})?(?P<string>{OPEN_STRING})?'
)
# A place in JSON is kept as the shortest text that leads to the same place.
PLACE_AFTER = {"[": "[", ",": "[", ":": '["":', '"': '[""'}
NUMBER_CHARS = "0123456789.+-eE"
NUMBER = re.compile(r"-?\d++(?:\.\d++)?(?:[eE][+-]?\d++)?(?=[\s,\]}]|\Z)")


def mask(text: str, matches: Found, marker: Marker | None = None) -> str:
    """`text` with each match replaced by its kind, such as [EMAIL], or by `marker(kind, value)`.

    A marker that returns the value leaves it as it is. In JSON, a hidden number becomes a string.
    """
    matches = merge(matches)
    return "".join(mask_in_steps(text, matches, marker)) if matches else text


def mask_in_steps(
    text: str, matches: Iterable[Match], marker: Marker | None = None
) -> Iterator[str]:
    """The same text, one value at a time. The matches must be in order, and must not overlap."""
    return Masker(marker).write(text, matches)


class Masker:
    """Masks a text piece by piece, and remembers whether the last piece ended inside JSON."""

    def __init__(self, marker: Marker | None) -> None:
        self.marker = marker or (lambda kind, value: f"[{kind.upper()}]")
        self.place: str | None = None  # until something has been read

    def write(self, text: str, matches: Iterable[Match]) -> Iterator[str]:
        done = 0
        for kind, start, end in matches:
            value = text[start:end]
            if end <= done or (new := self.marker(kind, value)) == value:
                yield ""
                continue
            # A number in JSON goes whole, with its sign and its decimals.
            first = done + len(text[done:start].rstrip(NUMBER_CHARS))
            self.read(text[done:first])
            number = NUMBER.match(text, first) if self.place in ("[", '["":') else None
            if number and number.end() >= end:
                start, end, new = first, number.end(), json.dumps(new, ensure_ascii=False)
            elif self.place in ('["', '["\\'):
                new = json.dumps(new, ensure_ascii=False)[1:-1]
            self.read(text[first:end])
            yield text[done:start] + new
            done = end
        self.read(text[done:])
        yield text[done:]

    def read(self, text: str) -> None:
        if not text:
            return
        if self.place is None:  # JSON may be one string, with no brackets
            self.place = "[" if text[0] == '"' else ""
        found = JSON_AT_END.match(self.place + text)
        if not found or not found["json"]:
            self.place = ""
        elif found["string"]:
            self.place = '["' + (found["escape"] or "")
        else:
            self.place = PLACE_AFTER.get(found["json"].rstrip()[-1], "[0")
