import asyncio

import pytest

from callnext import Agent, Session, Stop, Text, collect, compose, name_of
from callnext.clock import now, run_on_fake_clock
from callnext.middleware import timeout
from callnext.testing import FakeNext, request_for


def paced(*pauses, closed=None):
    async def model(request):
        try:
            for pause in pauses:
                await asyncio.sleep(pause)
                yield Text("x")
        finally:
            if closed is not None:
                closed.append(now())

    return model


def run(model, layer, **options):
    return run_on_fake_clock(Agent(model, model_middleware=[layer]).run("Hi", **options))


def test_a_call_in_time_passes_unchanged():
    assert run(paced(3, 3, 3), timeout(10)).text == "xxx"


@pytest.mark.parametrize("pauses", [[11], [6, 6], [1] * 1000])
def test_the_limit_is_on_the_whole_call_however_it_is_cut(pauses):
    closed, session = [], Session()
    with pytest.raises(TimeoutError, match=r"not finished after 10\.5 seconds"):
        run(paced(*pauses, closed=closed), timeout(10.5), session=session)
    assert (closed, session.messages) == ([10.5], [])


@pytest.mark.parametrize("pauses, end", [([9], 5), ([4, 4, 9], 13)])
def test_silence_limits_each_wait(pauses, end):
    closed = []
    with pytest.raises(TimeoutError, match="for 5 seconds"):
        run(paced(*pauses, closed=closed), timeout(60, silence=5))
    assert closed == [end]


def test_a_slow_reader_is_neither_charged_nor_cancelled():
    async def read_slowly():
        async for _ in compose([timeout(5)], paced(1, 1, 1))(request_for("Hi")):
            await asyncio.sleep(100)
        return now()

    assert run_on_fake_clock(read_slowly()) == 303


@pytest.mark.parametrize("error", [TimeoutError("the judge was slow"), KeyError("bug")])
def test_an_error_from_further_in_is_not_relabelled(error):
    with pytest.raises(type(error)) as caught:
        run(FakeNext(error), timeout(5))
    assert caught.value is error


def test_a_stop_goes_through():
    assert run(FakeNext(Stop("enough")), timeout(5)).stop_reason == "enough"


def test_cancellation_stays_cancellation():
    async def cancel():
        task = asyncio.create_task(collect(compose([timeout(5)], paced(9))(request_for("Hi"))))
        await asyncio.sleep(1)
        task.cancel()
        await asyncio.wait([task])
        return task.cancelled()

    assert run_on_fake_clock(cancel())


def test_each_of_many_overlapping_runs_has_its_own_limit():
    async def model(request):
        await asyncio.sleep(int(request.text))
        yield Text("done")

    async def crowd():
        agent = Agent(model, model_middleware=[timeout(99.5)])
        return await asyncio.gather(*map(agent.run, map(str, range(200))), return_exceptions=True)

    late = [isinstance(result, TimeoutError) for result in run_on_fake_clock(crowd())]
    assert late == [False] * 100 + [True] * 100


@pytest.mark.parametrize("limit", [0, -1, float("nan"), "30", None, True])
def test_a_bad_limit_is_refused_when_built(limit):
    with pytest.raises(ValueError, match="seconds above 0"):
        timeout(limit)
    with pytest.raises(ValueError, match="seconds above 0"):
        timeout(60, silence=limit)


def test_it_goes_by_its_public_name():
    assert name_of(timeout(1)) == "timeout"
