"""Lesson 18: a daily allowance in money for each customer."""

from datetime import date

from callnext import Next, Request, Stop, Updates, Usage, estimate_tokens

# Money is in millionths of a dollar, so that every sum is exact.
ALLOWANCE = 500_000
INPUT_PRICE, OUTPUT_PRICE = 2, 8  # for one token

SPENT: dict[tuple[str, date], int] = {}


def today() -> date:
    """Get the date from here. The checks replace it to make a day pass."""
    return date.today()


def cost(usage: Usage) -> int:
    return (
        usage.input_tokens * INPUT_PRICE + usage.output_tokens * OUTPUT_PRICE
    )


async def allowance(request: Request, call_next: Next) -> Updates:
    """A model layer. The customer is request.session.state["customer"].

    Raise Stop, and do not use call_next, if what the customer has spent today
    plus the estimated cost of the messages and tools is over ALLOWANCE.

    Otherwise pass on each update as it arrives, and any error. Then charge
    the customer for what this call added to request.run.usage, even if it
    failed or its reader left. One customer's runs may overlap.
    """
    async for update in call_next(request):
        yield update
