"""The trace draws what really happened."""

import asyncio
from contextlib import aclosing

import pytest

from callnext import Agent, Refusal, Stop, Text, ToolCall, collect
from callnext.models import ScriptedModel
from callnext.testing import FakeNext
from callnext_tutor.demo import show, watched
from callnext_tutor.terminal.screen import console


@pytest.fixture
def drawn(capsys, monkeypatch):
    monkeypatch.setattr(console, "_width", 100)
    return lambda: [line[7:] for line in capsys.readouterr().out.splitlines()[1:]]


async def guard(request, call_next):
    yield Refusal("No.")


async def loud(request, call_next):
    print("before")
    async for update in call_next(request.replace(text=request.text.upper())):
        yield Text(update.text + "!") if isinstance(update, Text) else update


async def now():
    return "noon"


async def test_entered_changed_stopped_and_never_reached(drawn):
    await show(Agent(FakeNext(), middleware=[loud, guard], model_middleware=[loud]), "hi")
    assert drawn() == [
        "hi",
        '┌ loud  sent on "HI"',
        "│ › before",
        "│ ┌ guard",
        "│ │ · loud  not reached",
        "│ │ · model (fake)  not reached",
        "│ └ guard  refused; call_next was not called",
        "└ loud",
        "No.",
        "0 model calls, 0 tokens",
    ]


async def test_tools_that_ran_were_rejected_or_were_stopped(drawn):
    async def second_stops(request, call_next):
        if request.run.iteration == 2:
            raise Stop("enough")
        return await call_next(request)

    model = ScriptedModel([ToolCall("1", "now", {}), ToolCall("2", "nope", {})])
    await show(Agent(model, tools=[now], tool_middleware=[second_stops]), "hi")
    lines = drawn()
    assert '│ ■ now()  "noon"' in lines and "│ · now()  not reached" in lines
    assert "└ second_stops  stopped the run: enough; call_next was not called" in lines
    assert lines[5].startswith("· no tool ran  error:")
    assert lines[-1].startswith("2 model calls, 1 tool run")


async def test_the_iteration_cap(drawn):
    await show(Agent(ScriptedModel(ToolCall("1", "now", {})), tools=[now], max_iterations=1), "hi")
    assert "· loop  stopped the run: reached the limit of 1 iterations" in drawn()


async def test_a_second_try(drawn):
    async def again(request, call_next):
        try:
            await anext(call_next(request))
        except KeyError:
            yield await anext(call_next(request))

    await show(Agent(ScriptedModel(KeyError(), "a b"), model_middleware=[again]), "hi")
    assert drawn()[2:6] == [
        "│ ● model (scripted)  raised KeyError",
        "│ ↻ called call_next again",
        '│ ● model (scripted)  "a"; closed early',
        "└ again  stopped reading",
    ]


async def test_a_caller_that_leaves(drawn):
    with watched(Agent(FakeNext("a", "b"))) as agent:
        async with aclosing(agent.stream("hi")) as stream:
            await anext(stream)
    assert "the caller left before the end" in drawn()


def test_folding_joins_only_neighbours_that_changed_nothing(drawn):
    def idle(request, call_next):
        return call_next(request)

    def shout(request, call_next):
        return call_next(request.replace(text="HI"))

    with watched(Agent(FakeNext("Yes"), middleware=[idle, idle, shout, idle]), fold=True) as agent:
        asyncio.run(agent.run("hi"))
    lines = drawn()
    assert lines[1:4] == ["┌ idle, idle", '│ ┌ shout  sent on "HI"', "│ │ ┌ idle"]
    assert lines[5:8] == ["│ │ └ idle", "│ └ shout", "└ idle, idle"]


async def test_two_calls_at_once_each_get_their_own_bracket(drawn):
    async def both(request, call_next):
        ask = (collect(call_next(request.replace(text=text))) for text in "ab")
        yield Text("".join(reply.text for reply in await asyncio.gather(*ask)))

    async def inner(request, call_next):
        await asyncio.sleep(0)
        async for update in call_next(request):
            yield update

    model = ScriptedModel(lambda request: request.text.upper())
    await show(Agent(model, model_middleware=[both, inner]), "hi")
    assert drawn()[1:-2] == [
        '┌ both  sent on "a"',
        "│ ┌ inner",
        '│ │ ● model (scripted)  "A"',
        "│ └ inner",
        '│ ↻ called call_next again, at the same time; sent on "b"',
        "│ ┌ inner",
        '│ │ ● model (scripted)  "B"',
        "│ └ inner",
        "└ both  passed on 2 chunks as 1; did not pass on the Usage",
    ]


async def test_a_reply_is_never_reworded_or_cut_at_its_blank_lines(drawn):
    await show(Agent(FakeNext("Railcards `make day`\n\ntrips cheaper")), "hi")
    assert drawn()[2:5] == ["Railcards `make day`", "", "trips cheaper"]
