"""Lesson 10: an audit log that knows when the caller left."""

import asyncio
import logging

from callnext import Next, Request, Updates

log = logging.getLogger("audit")


async def audit(request: Request, call_next: Next) -> Updates:
    outcome = "done"
    try:
        async for update in call_next(request):
            yield update
    # Neither of these two is an Exception, so each needs a clause of its own.
    except GeneratorExit:
        outcome = "abandoned"
        raise
    except asyncio.CancelledError:
        outcome = "cancelled"
        raise  # or the task would go on, and take half a reply for a whole one
    except Exception:
        outcome = "failed"
        raise
    finally:
        log.info(outcome)  # the clauses only choose the word, so there is one
