from callnext import Refusal
from callnext.models import FILTERED

BLOCKED = []


async def count_filtered(request, call_next):
    async for update in call_next(request):
        if isinstance(update, Refusal):
            BLOCKED.append(request.text)
        yield update
