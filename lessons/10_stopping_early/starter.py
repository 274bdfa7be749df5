"""Lesson 10: an audit log that knows when the caller left."""

import asyncio
import logging

from callnext import Next, Request, Updates

log = logging.getLogger("audit")


async def audit(request: Request, call_next: Next) -> Updates:
    """Log exactly one word for each run, with log.info, when the run ends.

    "abandoned" if the reader closed the stream before its end, "cancelled" if
    the task was cancelled while it waited for call_next, "failed" if call_next
    raised an error, or else "done". Updates pass as they come, and errors and
    cancellation pass unchanged. Runs can overlap.
    """
    outcome = "done"
    try:
        async for update in call_next(request):
            yield update
    except Exception:
        outcome = "failed"
        raise
    finally:
        log.info(outcome)
