"""Lesson 17: no refund for a booking that this run has not looked up."""

from callnext import Hooks
from callnext.hooks import Context

LOOK_FIRST = "Look the booking up with get_booking before you refund it."


def remember(ctx: Context) -> None:
    """Note the `code` of each get_booking call whose result is "ok"."""


def require_lookup(ctx: Context) -> None:
    """Deny a refund with LOOK_FIRST unless this run has noted its `code`.

    At the second such refund in a run, stop the run. Leave other tools alone.
    Runs share nothing, whether they follow each other or overlap.
    """


# List each function under the hook at which it should fire.
HOOKS = Hooks()
