import asyncio

import pytest

from callnext import Agent
from callnext.testing import FakeNext


async def test_leaving_closes_the_model_and_releases_the_seat(demo, capsys):
    fake = FakeNext("a", "b", "c")
    await demo.read_one(demo.build_agent(fake))
    assert (fake.sent, fake.closed) == (1, 1)
    assert capsys.readouterr().out == "seat held\nseat released\n"


async def test_only_a_timeout_across_yield_cancels_the_reader(demo):
    agents = [
        Agent(FakeNext(), middleware=[layer])
        for layer in (demo.around_the_loop, demo.around_each_wait)
    ]
    bad, good = await asyncio.gather(*map(demo.read_slowly, agents), return_exceptions=True)
    assert isinstance(bad, asyncio.CancelledError) and good is None


async def test_a_stalled_model_times_out(demo):
    with pytest.raises(TimeoutError):
        await Agent(demo.stalls, middleware=[demo.around_each_wait]).run("Hi")


async def test_a_closed_layer_can_bill_from_the_run_as_the_quiz_says(demo):
    billed = []

    async def bill(request, call_next):
        try:
            async for update in call_next(request):
                yield update
        finally:
            billed.append(request.run.usage)

    await demo.read_one(Agent(FakeNext("a", "b"), middleware=[bill]))
    assert billed[0].estimated and billed[0].total_tokens > 0
