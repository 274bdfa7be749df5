import asyncio
import inspect


def test_one_at_a_time(work):
    """The first flight comes before the second airline is asked"""
    airlines = iter(["TAP", "SAS", "KLM"])
    found = work.flights(airlines)
    assert inspect.isgenerator(found), (
        "`flights` asked every airline and then returned. To hand out each flight when it is found, use `yield`."
    )
    got, unasked = next(found, None), list(airlines)
    assert (got, unasked) == ("a flight with TAP", ["SAS", "KLM"]), (
        f"Asked `flights` for one value, and got {got!r}. It should be 'a flight with TAP', "
        "with no other airline asked yet. Yield each flight inside the loop."
    )


def test_last_seat(work):
    """Only one of two customers gets the last seat"""

    async def both():
        return await asyncio.gather(work.book("Kim"), work.book("Omar"))

    answers = asyncio.run(both())
    assert answers == ["Kim has seat 12A.", "Sorry, Omar. We are full."], (
        f"Kim and Omar booked at the same time, and were told {answers}. "
        "Omar's task runs while Kim's waits at the `await`. What is in SEATS at that moment?"
    )


def test_async_for(work):
    """cheapest reads an async generator"""

    async def prices():
        for amount in (240, 180, 360):
            yield amount

    got = asyncio.run(work.cheapest(prices()))
    assert got == 180, (
        f"Gave `cheapest` 240, 180 and 360. It returned {got!r}, not 180."
    )
