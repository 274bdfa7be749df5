import re
from fractions import Fraction

from callnext import Refusal, Text

AMOUNT = re.compile(r"\$(\d+(?:,\d{3})*(?:\.\d+)?)")
UNSURE = "I could not confirm that price. Please ask our staff."


def values(text):
    return [Fraction(re.sub(",", "", found[1])) for found in AMOUNT.finditer(text)]


async def grounded(request, call_next):
    reply = ""
    async for update in call_next(request):
        if isinstance(update, Text):
            reply += update.text
        else:
            yield update
    sources = values("\n".join(each.text for each in request.messages if each.status == "ok"))
    if any(value not in sources for value in values(reply)):
        yield Refusal(UNSURE)
    elif reply:
        yield Text(reply)
