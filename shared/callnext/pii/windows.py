"""Run your own finder over a stream."""

from .matches import Finder, Match, merge, moved

LONGEST_VALUE = 100  # characters
STEP = 50


class Windows:
    """Shows a finder the same overlapping windows of a text, however that text arrives."""

    def __init__(self, find: Finder) -> None:
        self.find = find
        self.done = 0  # every value that starts before this place has been given
        self.held = ""  # the text from that place on
        self.before = ""

    def feed(self, piece: str) -> list[Match]:
        self.held += piece
        found = []
        while len(self.held) >= STEP + LONGEST_VALUE:
            found += self.take(STEP)
        return found

    def finish(self) -> list[Match]:
        return self.take(len(self.held)) if self.held else []

    def take(self, size: int) -> list[Match]:
        window = self.before + self.held[: size + LONGEST_VALUE]
        found = moved(merge(self.find(window)), self.done - len(self.before))
        start, self.done = self.done, self.done + size
        self.before = (self.before + self.held[:size])[-LONGEST_VALUE:]
        self.held = self.held[size:]
        return [match for match in found if match.start < self.done and match.end > start]
