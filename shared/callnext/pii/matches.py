"""Where a value stands in a text."""

from collections.abc import Callable, Iterable
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

Found = Iterable[tuple[str, int, int]]  # matches, or plain tuples like them
Finder = Callable[[str], Found]


class Match(NamedTuple):
    """Where a value stands. It does not hold the value, so it is safe to log."""

    kind: str
    start: int
    end: int


def merge(*found: Found) -> list[Match]:
    """All these matches in order. Those that overlap become one, of the kind that starts first."""
    result: list[Match] = []
    for kind, start, end in sorted(chain(*found), key=itemgetter(1)):
        if start > end or start < 0:
            raise ValueError(f"A match needs 0 <= start <= end, but got {start} and {end}.")
        if result and start < result[-1].end:
            result[-1] = result[-1]._replace(end=max(end, result[-1].end))
        elif start < end:
            result.append(Match(kind, start, end))
    return result


def moved(matches: Found, by: int) -> list[Match]:
    return [Match(kind, start + by, end + by) for kind, start, end in matches]
