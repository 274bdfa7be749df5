"""Lesson 22: a circuit breaker that knows which failures count."""

from callnext import ModelError, Next, Refusal, Request, Updates
from callnext.clock import now

LIMIT = 3
REST = 30  # seconds, by now()
RESTING = "The help desk is having trouble. Please try again in a minute."


class Breaker:
    """A layer for the model seam, shared by every run.

    A transient ModelError or a TimeoutError counts as a failure. A call that
    ends with no exception sets the count to 0. Other exceptions leave it as
    it is, and so does a reader who leaves early.

    When a failure brings the count to LIMIT or more, rest for REST seconds:
    yield Refusal(RESTING), and do not use call_next. You may ignore a call
    that is still under way when a rest begins.

    Otherwise pass on every update as it comes, and every exception
    unchanged.
    """

    def __init__(self) -> None:
        self.failures = 0

    async def __call__(self, request: Request, call_next: Next) -> Updates:
        async for update in call_next(request):
            yield update
