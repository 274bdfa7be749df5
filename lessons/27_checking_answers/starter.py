"""Lesson 27: every amount in a reply must come from a tool."""

import re
from decimal import Decimal

from callnext import Next, Refusal, Request, Text, Updates

# AMOUNT.findall("$40, or $1,200.50.") gives ["40", "1,200.50"].
AMOUNT = re.compile(r"\$(\d+(?:,\d{3})*(?:\.\d+)?)")
UNSURE = "I could not confirm that price. Please ask our staff."


async def grounded(request: Request, call_next: Next) -> Updates:
    """A model layer that refuses a reply with an amount that no tool gave.

    An amount is whatever AMOUNT finds. Compare by value: $1,200 is $1200.00,
    and $40 is not $140 or $40.50. The sources are the messages in
    request.messages with the role "tool" and the status "ok", from any turn.

    Call `call_next` once, and hold all Text until the reply ends. A chunk may
    end anywhere. If every amount in the reply is in a source, pass the text
    on. Otherwise yield Refusal(UNSURE) and no text.

    Either way, pass on every other update, and any error. Runs may overlap.
    """
    async for update in call_next(request):
        yield update
