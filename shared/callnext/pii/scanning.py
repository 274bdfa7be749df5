"""Search a text a stretch at a time. A whole text and a stream are searched by the same code.

A stretch ends at a safe cut. Where there is none, the end is forced, at a place that depends only
on the text. So what is found does not depend on how the text arrives.
"""

import re
from collections.abc import Iterator
from copy import copy

from . import keys, secrets
from .cuts import last_cut
from .escapes import as_written, unescaped
from .finding import search
from .labels import NEAR, list_size, remembered
from .masking import mask
from .matches import Match, merge, moved
from .spots import SIGN
from .tables import Table

STRETCH = 2000  # the most characters that are held, or searched with no cut among them
STRETCHES_A_STEP = 4  # for a whole text, where each step has a fixed cost
OVERLAP = 600  # how many of them are searched again after a forced end
MARGIN = 150  # more than any finder needs to see on either side of a value


def find_pii(text: str, *, before: str = "") -> list[Match]:
    """The personal data in `text`, in order. `before` is what led up to it, such as a label."""
    if not SIGN.search(text):
        return []
    if len(text) < STRETCH and "\n" not in text and "\\" not in text and not before:
        return search(text, "", [])  # one short line, as most messages are
    return [match for matches in scan(text, before=before) for match in matches]


def redact(text: str, *, before: str = "") -> str:
    """`text` with each value replaced by its kind, such as [EMAIL]."""
    return mask(text, find_pii(text, before=before))


def scan(text: str, *, before: str = "") -> Iterator[list[Match]]:
    """The matches of `find_pii`, in short steps, so that other work can run between them."""
    scanner = Scanner(before)
    found: list[Match] = []
    at = 0
    while len(text) - scanner.done >= STRETCH:
        if not scanner.secret and (lines := whole_lines(text, scanner.done)):
            scanner.held, at = lines, scanner.done + len(lines)
            found = merge(found, scanner.finish())
        else:
            piece = text[at : scanner.done + STRETCH]
            at += len(piece)
            found = merge(found, scanner.feed(piece))
        ready = len(found) - bool(scanner.secret)  # a secret that goes on is given once, whole
        yield found[:ready]
        found = found[ready:]
    scanner.held += text[at:]
    yield merge(found, scanner.finish()) if found else scanner.finish()


def whole_lines(text: str, start: int) -> str:
    """A few stretches that end in line breaks. These are safe cuts, except in a private key."""
    end = start
    for _ in range(STRETCHES_A_STEP):
        end = text.rfind("\n", end, end + STRETCH) + 1 or end
        if list_size(text[max(start, end - NEAR) : end]) == NEAR:
            break  # each number of a list looks back to the start of the list, so keep that short
    return "" if "-----BEGIN" in text[start:end] else text[start:end]


class Scanner:
    """Finds the values in a text that arrives in pieces. Places count from its start."""

    def __init__(self, before: str = "") -> None:
        self.done = 0  # every value that starts before this place has been given
        self.held = ""  # the text from that place on
        self.before = remembered(unescaped(before[-STRETCH:]))
        self.table = Table()
        self.secret: tuple[Match, re.Pattern[str]] | None = None  # too long to hold; how it goes on

    def feed(self, piece: str) -> list[Match]:
        known, found = len(self.held), []
        self.held += piece
        while self.held:
            stretch, done = self.held[:STRETCH], self.done
            if self.secret:
                found += self.follow_secret(stretch)
                if self.secret and self.done == done:
                    break
            elif cut := last_cut(stretch, known):
                found += self.take(cut)
                if len(stretch) < STRETCH:
                    break
            elif len(stretch) == STRETCH:
                found += self.force(stretch)
            else:
                break
            known = 0
        return found

    def finish(self) -> list[Match]:
        """The values in the held text, as it stands."""
        found = self.follow_secret(self.held, ended=True) if self.secret else []
        return found + self.take(len(self.held))

    def take(self, size: int) -> list[Match]:
        text, start, before = self.held[:size], self.done, self.before
        plain = unescaped(text)
        found = search(plain, before, self.advance(size, plain))
        return moved(as_written(found, text), start) if found else found

    def force(self, stretch: str) -> list[Match]:
        """Search the whole stretch, but move on only so far that no value is cut in two."""
        plain, size = unescaped(stretch), STRETCH - OVERLAP
        found = as_written(search(plain, self.before, copy(self.table).read(plain)), stretch)
        found = [match for match in found if match.start < size + MARGIN]
        placed = moved(found, self.done)
        if found:
            kind, start, end = found[-1]
            size = max(size, end)
            if end > STRETCH - MARGIN and kind == "api_key":
                self.secret = placed[-1], keys.REST
            elif end > STRETCH - MARGIN and secrets.UNFINISHED.match(stretch, start):
                self.secret = placed[-1], secrets.REST
        self.advance(size, unescaped(stretch[:size]))
        return placed

    def follow_secret(self, stretch: str, ended: bool = False) -> list[Match]:
        """The secret again, with its end moved on."""
        assert self.secret
        secret, rest = self.secret
        value = more[0] if (more := rest.match(stretch)) else ""
        if ended or len(value) <= len(stretch) - MARGIN or secrets.ENDED.search(value):
            self.secret = None
        elif len(stretch) < STRETCH:
            return []  # it is too soon to say where it ends
        self.advance(len(value), unescaped(value))
        return [secret._replace(end=self.done)]

    def advance(self, size: int, plain: str) -> list[Match]:
        """Let go of some held text, and return the table cells in it."""
        self.done, self.held = self.done + size, self.held[size:]
        self.before = remembered(self.before + plain)
        return self.table.read(plain)
