from callnext import Text
from callnext.pii import redact


async def hold_back(request, call_next):
    held = ""
    try:
        async for update in call_next(request):
            if isinstance(update, Text):
                ready, space, held = (held + update.text).rpartition(" ")
                update = Text(redact(ready + space))
            yield update
    finally:
        yield Text(redact(held))
