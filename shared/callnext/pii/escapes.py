r"""Read JSON's escapes, so that ren\u00e9e is one word and the n of \n is no part of another."""

import re

from .matches import Match

# JSON inside JSON has more backslashes for the same character.
ESCAPE = re.compile(r"""\\(?<!\\\\)\\*+(u[0-9A-Fa-f]{4}|[nrtbf/"])""")
UNFINISHED = re.compile(r"\\(?<!\\\\)\\*+(?:u[0-9A-Fa-f]{0,3})?\Z")
CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}


def unescaped(text: str) -> str:
    return ESCAPE.sub(meaning, text) if "\\" in text else text


def meaning(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if code[0] == "u" else CONTROLS.get(code, code)


def as_written(matches: list[Match], text: str) -> list[Match]:
    """Matches in `unescaped(text)`, moved to their places in `text`."""
    if not matches or "\\" not in text:
        return matches
    places: list[int] = []
    done = 0
    for escape in ESCAPE.finditer(text):
        places += range(done, escape.start() + 1)
        done = escape.end()
    places += range(done, len(text) + 1)
    return [Match(kind, places[start], places[end]) for kind, start, end in matches]
