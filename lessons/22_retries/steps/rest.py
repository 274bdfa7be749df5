import asyncio

from callnext import ModelError, Refusal
from callnext.clock import now


class Rester:
    rest_until = 0

    async def __call__(self, request, call_next):
        if now() < self.rest_until:
            yield Refusal("Please try again later.")
            return
        try:
            async for update in call_next(request):
                yield update
        except ModelError:
            await asyncio.sleep(30)
            raise
