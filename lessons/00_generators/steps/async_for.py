async def cheapest(prices):
    """`prices` is an async generator of numbers."""
    lowest = None
    for amount in prices:
        if lowest is None or amount < lowest:
            lowest = amount
    return lowest
