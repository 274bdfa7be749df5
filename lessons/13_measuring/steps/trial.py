from callnext import collect
from callnext.middleware import block_words
from callnext.testing import FakeNext

guard = block_words(["passport"])


async def log_only(request, call_next):
    trial = await collect(guard(request, call_next))
    if trial.refused:
        print("the new guard would have refused")
    async for update in call_next(request):
        yield update
