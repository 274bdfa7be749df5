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
    # Not in the session, or a new conversation would bring new money.
    key = (request.session.state["customer"], today())
    # The input is paid for as soon as it is sent, so look before sending.
    coming = estimate_tokens(request.messages, request.tools) * INPUT_PRICE
    if SPENT.get(key, 0) + coming > ALLOWANCE:
        raise Stop("today's allowance is used up")
    # The run's total includes its earlier calls, which are already charged.
    before = cost(request.run.usage)
    try:
        async for update in call_next(request):
            yield update
    finally:
        # Read SPENT again: another run may have added to it meanwhile.
        SPENT[key] = SPENT.get(key, 0) + cost(request.run.usage) - before
