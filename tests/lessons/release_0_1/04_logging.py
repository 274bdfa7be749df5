"""Lesson 04: an audit log with exactly one closing line."""

import logging

from callnext import Next, Refusal, Request, Updates

log = logging.getLogger("audit")


async def audit(request: Request, call_next: Next) -> Updates:
    log.info("start")
    outcome = "done"  # a local, so each run has its own
    try:
        async for update in call_next(request):
            if isinstance(update, Refusal):
                # Only note it. More updates may follow, or even an error.
                outcome = "refused"
            yield update
    except Exception:
        outcome = "failed"
        raise  # we only watch: the caller still has to hear of it
    finally:
        # One line that logs, on every way out, so there cannot be two or none.
        log.info(outcome)
