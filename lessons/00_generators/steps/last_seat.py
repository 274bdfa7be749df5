import asyncio

SEATS = ["12A"]


async def book(name):
    if not SEATS:
        return f"Sorry, {name}. We are full."
    seat = SEATS[0]
    await asyncio.sleep(0.01)  # charging the card
    SEATS.clear()
    return f"{name} has seat {seat}."
