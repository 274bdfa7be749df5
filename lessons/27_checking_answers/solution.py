"""Lesson 27: every amount in a reply must come from a tool."""

import re
from decimal import Decimal

from callnext import Next, Refusal, Request, Text, Updates

# AMOUNT.findall("$40, or $1,200.50.") gives ["40", "1,200.50"].
AMOUNT = re.compile(r"\$(\d+(?:,\d{3})*(?:\.\d+)?)")
UNSURE = "I could not confirm that price. Please ask our staff."


def amounts(text: str) -> set[Decimal]:
    return {Decimal(each.replace(",", "")) for each in AMOUNT.findall(text)}


async def grounded(request: Request, call_next: Next) -> Updates:
    known: set[Decimal] = set()
    for message in request.messages:
        # A failed result often repeats the amount that the model asked for.
        if message.role == "tool" and message.status == "ok":
            known |= amounts(message.text)
    # "$42" may still become "$420", so nothing is judged before the end.
    updates = [update async for update in call_next(request)]
    reply = "".join(each.text for each in updates if isinstance(each, Text))
    is_grounded = amounts(reply) <= known
    for update in updates:
        if is_grounded or not isinstance(update, Text):
            yield update
    if not is_grounded:
        yield Refusal(UNSURE)
