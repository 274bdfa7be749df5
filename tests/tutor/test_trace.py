"""The trace draws what really happened."""

import asyncio
from contextlib import aclosing

import pytest

from callnext import Agent, Refusal, Stop, Text, ToolCall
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
        "│ └ guard  refused; next was not called",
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
    assert "└ second_stops  stopped the run: enough; next was not called" in lines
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
        "│ ↻ called next again",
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
