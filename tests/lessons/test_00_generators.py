import asyncio


def test_the_generator_asks_an_airline_only_when_it_is_asked(demo, capsys):
    assert next(demo.flights()) == "09:10"
    assert capsys.readouterr().out == "asking airline 1\n"


async def test_the_race_promises_one_seat_twice(demo, capsys):
    seats = ["12A"]
    await asyncio.gather(demo.book("Kim", seats), demo.book("Omar", seats))
    assert capsys.readouterr().out.count("promised") == 2
