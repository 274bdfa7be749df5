"""Lesson 22: a circuit breaker that knows which failures count."""

from callnext import ModelError, Next, Refusal, Request, Updates
from callnext.clock import now

LIMIT = 3
REST = 30  # seconds, by now()
RESTING = "The help desk is having trouble. Please try again in a minute."


class Breaker:
    def __init__(self) -> None:
        # On self, because the provider's health is the same for every run.
        self.failures = 0
        self.rest_until = 0.0

    async def __call__(self, request: Request, call_next: Next) -> Updates:
        if now() < self.rest_until:
            yield Refusal(RESTING)
            return
        try:
            async for update in call_next(request):
                yield update
        except (ModelError, TimeoutError) as error:
            # A customer can cause the other kind of ModelError at will, and
            # must not be able to shut the desk for everyone.
            if isinstance(error, TimeoutError) or error.transient:
                self.failures += 1
                # The count outlasts the rest, so one more failure is enough.
                if self.failures >= LIMIT:
                    self.rest_until = now() + REST
            raise
        self.failures = 0  # only the end of a reply proves that all is well
