"""Find a slip that the learner's own `except Exception` has hidden."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from .explain import advised, quote
from .work import Work, source_of

SLIPS = (AttributeError, NameError, TypeError)


@contextmanager
def slips_uncovered(work: Work) -> Iterator[None]:
    """If an assert in this block fails after such a slip, report the slip and not its effect."""
    found: list[str] = []

    def watch(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename != work.__file__:
            return None
        if event == "exception" and isinstance(error := argument[1], SLIPS):
            said = advised(f"{type(error).__name__}: {error}")
            found.append(said + quote(source_of(work), frame.f_lineno))
        return watch

    earlier = sys.gettrace()
    sys.settrace(earlier or watch)  # a recording shows the slip by itself
    try:
        yield
    except AssertionError:
        if found:
            raise AssertionError(f"Your `except` hid an error of your own. {found[0]}") from None
        raise
    finally:
        sys.settrace(earlier)
