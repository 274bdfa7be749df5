"""Redact a text that arrives in pieces, with the same result as if it had come whole.

Text is released up to the last place that no value can reach across, and the rest is held.
"""

from copy import copy

from .halves import start_of_half
from .labels import LOOK_BACK
from .masking import NUMBER_CHARS, Marker, Masker
from .matches import Finder, Match, merge, moved
from .scanning import STRETCH, Scanner, find_pii
from .windows import LONGEST_VALUE, Windows


class StreamRedactor:
    """One stream's state. Give each chunk to `feed`, and end with `flush` or `cut`.

    `find` is your own finder, for values of up to 100 characters. `marker` is as for `mask`.
    At most 4,100 characters are held.
    """

    def __init__(self, find: Finder | None = None, marker: Marker | None = None) -> None:
        self._scanner = Scanner()
        self._windows = Windows(find) if find else None
        self._masker = Masker(marker)
        self._done = 0  # how many characters have been released
        self._held = ""  # the text after those
        self._matches: list[Match] = []  # the values in it, placed from the start of the stream
        self._marked = False  # whether it begins inside a value whose marker has gone out
        self._flushed = ""  # a tail that `flush` let go, which later text could still complete

    def feed(self, chunk: str) -> str:
        """The redacted text that this chunk has made safe to show. It may be empty."""
        shown = []
        for at in range(0, len(chunk), STRETCH):
            piece = chunk[at : at + STRETCH]
            self._held += piece
            self._add(self._scanner.feed(piece))
            if self._windows:
                self._add(self._windows.feed(piece))
            shown.append(self._release(self._settled()))
        return "".join(shown)

    def flush(self) -> str:
        """The held text, redacted as it stands. For a text that has ended normally."""
        if not (tail := self._held):
            return ""
        earlier = self._flushed
        self._finish()
        shown = self._release(self._done + len(tail))
        self._flushed = (earlier + tail)[-LOOK_BACK:] if shown == tail else ""
        return shown

    def cut(self) -> str:
        """The same for a text that was cut off. What may be the beginning of a value is dropped.

        With your own `find`, that is all of the last 100 characters.
        """
        safe, end = self._safe_end(), self._done + len(self._held)
        self._finish()
        shown = self._release(safe)
        self._done, self._held, self._matches, self._marked = end, "", [], False
        return shown

    def in_a_value(self) -> bool:
        """Whether `cut` would drop anything."""
        return self._safe_end() < self._done + len(self._held)

    def _add(self, found: list[Match]) -> None:
        if found:
            self._matches = merge(self._matches, found)

    def _finish(self) -> None:
        self._add(self._scanner.finish())
        if self._windows:
            self._add(self._windows.finish())

    def _settled(self) -> int:
        """The place up to which later text can change nothing."""
        end = min(self._scanner.done, (self._windows or self._scanner).done)
        if end == self._done:
            return end
        # A number in JSON is hidden whole, so it must not go out in two parts.
        tail = self._held[: end - self._done][-LONGEST_VALUE // 2 :]
        end -= len(tail) - len(tail.rstrip(NUMBER_CHARS))
        for _, start, stop in reversed(self._matches):
            goes_on = stop > end or (self._scanner.secret and stop == end)
            if goes_on and end - STRETCH < start < end:
                end = start
        return max(end, self._done)

    def _safe_end(self) -> int:
        """The place up to which the held text may be shown, if no more of it ever comes."""
        scanner = copy(self._scanner)
        scanner.table = copy(scanner.table)
        end = scanner.done + len(scanner.held)
        safe = scanner.done + start_of_half(scanner.held, scanner.before)
        for _, start, stop in scanner.finish():
            if start <= safe < stop:  # a whole value has its marker, but only if nothing is left
                left = self._held[stop - self._done :]
                safe = stop if left.strip(" .)") else end
        if self._windows:
            safe = min(safe, end - LONGEST_VALUE)
        return max(safe, self._done)

    def _release(self, end: int) -> str:
        if (size := end - self._done) == 0:
            return ""
        if gone := len(self._flushed):  # its start cannot be recalled, but the rest can be hidden
            joined = moved(find_pii(self._flushed + self._held), self._done - gone)
            self._add([match for match in joined if match.start < self._done < match.end])
        text, self._held, self._flushed = self._held[:size], self._held[size:], ""
        inside = [
            Match(kind, max(start, 0), min(stop, size))
            for kind, start, stop in moved(self._matches, -self._done)
            if start < size and stop > 0
        ]
        if self._marked and self._matches[0].end > self._done:
            hidden = inside.pop(0).end
            self._masker.read(text[:hidden])
            text, inside = text[hidden:], moved(inside, -hidden)
        # The last value may go on, so it is kept until the text after it has gone out.
        self._done, self._matches = end, [match for match in self._matches if match.end >= end]
        self._marked = bool(self._matches) and self._matches[0].start < end
        return "".join(self._masker.write(text, inside))
