"""Lesson 04: an audit log with exactly one closing line."""

import logging

from callnext import Next, Refusal, Request, Updates

log = logging.getLogger("audit")


async def audit(request: Request, call_next: Next) -> Updates:
    """Log "start", and then exactly one of "done", "refused" or "failed".

    "failed" if call_next raised, "refused" if it gave a Refusal, else "done".
    Change nothing: the caller gets each update as it comes, and any exception.
    """
    log.info("start")
    async for update in call_next(request):
        yield update
