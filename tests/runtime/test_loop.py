"""Tools, usage and the iteration cap."""

import asyncio
import subprocess
import sys
import threading
from dataclasses import replace
from typing import Annotated

import pytest
from pydantic import AfterValidator, Field

from callnext import (
    Agent,
    Message,
    ModelError,
    Refusal,
    Stop,
    Text,
    Tool,
    ToolCall,
    ToolResult,
    Usage,
)
from callnext.models import ScriptedModel
from callnext.testing import FakeNext, collect, request_for


def add(a: int, b: int = 1):
    """Add two numbers."""
    return a + b


async def results(*calls, tools=(add,), **options):
    response = await Agent(ScriptedModel(calls, "Done."), tools=tools, **options).run("Hi")
    return [update for update in response.updates if isinstance(update, ToolResult)]


async def test_calls_are_all_announced_and_then_run_in_order():
    calls = [ToolCall("x", "add", {"a": 1}), ToolCall("y", "add", {"a": 2, "b": 5})]
    model = ScriptedModel([*calls, Usage(1, 1)], "Done.")
    response = await Agent(model, tools=[add]).run("Hi")
    assert response.updates[1:5] == (*calls, ToolResult("2", "ok", "x"), ToolResult("7", "ok", "y"))
    assert model.last_request.text == "Hi"


def test_the_schema_comes_from_the_signature():
    def search(schema: Annotated[str, Field(description="Which one")], json: int = 2): ...

    schema = Tool(search).schema
    assert schema["required"] == ["schema"] and set(schema["properties"]) == {"schema", "json"}
    assert schema["properties"]["schema"]["description"] == "Which one"
    assert Tool(add).description == "Add two numbers."


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (ToolCall("1", "subtract", {}), "no tool named subtract"),
        (ToolCall("1", "add", {}), "a: Field required"),
        (ToolCall("1", "add", {"a": "one"}), "valid integer"),
        (ToolCall("1", "add", {"a": 1, "c": 2}), "c: Extra"),
        (ToolCall("1", "add", {}, unreadable='{"a'), "not a JSON object"),
    ],
)
async def test_a_bad_call_goes_back_to_the_model(call, says):
    (result,) = await results(call)
    assert result.status == "error" and says in result.text


async def test_a_guard_sees_the_arguments_that_will_run():
    seen = []

    async def guard(request, call_next):
        seen.append(request.call.arguments)
        return await call_next(request)

    await results(ToolCall("1", "add", {"a": "500"}), tool_middleware=[guard])
    assert seen == [{"a": 500, "b": 1}]


async def test_arguments_are_parsed_once():
    def double(n: Annotated[int, AfterValidator(lambda n: n * 2)]):
        return n

    assert (await results(ToolCall("1", "double", {"n": 1}), tools=[double]))[0].text == "2"


async def test_an_approved_call_cannot_be_changed():
    async def guard(request, call_next):
        return await call_next(request.approve())

    async def rewrite(request, call_next):
        return await call_next(request.replace(call=replace(request.call, arguments={"a": 9})))

    call = ToolCall("1", "add", {"a": 1})
    assert (await results(call, tool_middleware=[guard, rewrite]))[0].status == "denied"
    assert (await results(call, tool_middleware=[rewrite, guard]))[0].text == "10"


async def test_a_tool_that_was_not_offered_does_not_run():
    def hide(request, call_next):
        return call_next(request.replace(tools=[]))

    (result,) = await results(ToolCall("1", "add", {"a": 1}), model_middleware=[hide])
    assert result.status == "error"


@pytest.mark.parametrize("error", [KeyError("k"), StopIteration(), TimeoutError()])
async def test_a_tool_failure_is_a_result(error):
    def broken():
        raise error

    (result,) = await results(ToolCall("1", "broken", {}), tools=[broken])
    assert result.status == "error" and result.error is not None


async def test_a_guard_failure_reaches_the_caller_and_nothing_further_runs():
    async def guard(request, call_next):
        raise TimeoutError

    model = ScriptedModel(ToolCall("1", "add", {"a": 1}), "Done.")
    with pytest.raises(TimeoutError):
        await Agent(model, tools=[add], tool_middleware=[guard]).run("Hi")
    assert model.calls == 1


async def test_a_swallowed_stop_still_stops():
    async def careless(request, call_next):
        try:
            return await call_next(request)
        except Exception:
            return ToolResult("fine")

    async def stopper(request, call_next):
        raise Stop("enough")

    model = ScriptedModel(ToolCall("1", "add", {"a": 1}), "Done.")
    response = await Agent(model, tools=[add], tool_middleware=[careless, stopper]).run("Hi")
    assert (response.stop_reason, model.calls) == ("enough", 1)


async def test_a_refused_reply_runs_no_tool():
    assert await results(ToolCall("1", "add", {"a": 1}), Refusal("No.")) == []


def test_tools_that_hang_time_out_and_let_the_process_end():
    program = """
import asyncio, time
from callnext import Agent, ToolCall
from callnext.models import ScriptedModel
def plain(): time.sleep(600)
async def waiting(): await asyncio.sleep(600)
model = ScriptedModel([ToolCall("1", "plain", {}), ToolCall("2", "waiting", {})], "Done.")
print(asyncio.run(Agent(model, tools=[plain, waiting], tool_timeout=0.01).run("Hi")).updates)
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True, timeout=60)
    assert output.count("timed out") == 2


async def test_overlapping_plain_tools_do_not_queue():
    everyone = threading.Barrier(200)

    def meet():
        return everyone.wait(20)

    call, tools = ToolCall("1", "meet", {}), [Tool(meet)]
    outcomes = await asyncio.gather(*(results(call, tools=tools) for _ in range(200)))
    assert {result.status for (result,) in outcomes} == {"ok"}


async def test_the_loop_has_a_cap():
    model = ScriptedModel(ToolCall("1", "add", {"a": 1}))
    response = await Agent(model, tools=[add]).run("Hi")
    assert model.calls == 20 and "20 iterations" in response.stop_reason


async def test_usage_is_counted_once_and_estimated_when_missing_or_not_believable():
    async def usage(*reply):
        return (await Agent(FakeNext(*reply)).run("Hello there")).usage

    assert await usage(Usage(20, 1), "a", Usage(20, 2)) == Usage(20, 2)
    assert await usage(Usage(20, 0)) == Usage(20, 0)
    for reported in ([], [Usage(0, 0)], [Usage(-5, 90)]):
        assert await usage("Some words", *reported) == Usage(7, 3, estimated=True)


@pytest.mark.parametrize("update", [Text("word "), Text(""), ToolCall("1", "add", {"a": 1})])
async def test_with_no_layer_an_endless_reply_still_ends(update):
    async def endless(request):
        while True:
            yield update

    response = await Agent(endless, tools=[add], max_reply_tokens=1000).run("Hi")
    assert response.stop_reason == "the reply reached its limit of 1,000 tokens"
    assert not any(isinstance(each, ToolCall | ToolResult) for each in response.updates)
    assert Agent(endless).max_reply_tokens == 256_000


async def test_a_scripted_reply_that_a_cap_cut_off_says_so():
    def cap(request, call_next):
        return call_next(request.replace(max_output_tokens=2))

    response = await Agent(ScriptedModel("one two three"), model_middleware=[cap]).run("Hi")
    assert response.text == "one two"
    assert response.stop_reason == "the reply reached its limit of 2 tokens"


async def test_each_call_runs_with_the_tools_that_were_offered_with_it():
    async def second_opinion(request, call_next):
        first = await collect(call_next(request))
        second = await collect(call_next(request.replace(tools=())))
        for update in (*first.updates, *second.updates):
            yield update

    model = ScriptedModel(ToolCall("1", "add", {"a": 1}), ToolCall("2", "add", {"a": 5}), "Done.")
    response = await Agent(model, tools=[add], model_middleware=[second_opinion]).run("Hi")
    statuses = [each.status for each in response.updates if isinstance(each, ToolResult)]
    assert statuses == ["ok", "error"]


async def test_an_abandoned_call_is_still_charged():
    async def first_only(request, call_next):
        yield await anext(call_next(request))

    response = await Agent(FakeNext("a", "b", Usage(5, 5)), middleware=[first_only]).run("Hi")
    assert response.usage.estimated and response.usage.total_tokens > 0


@pytest.mark.parametrize(
    "history",
    [
        [Message("assistant", tool_calls=(ToolCall("1", "add", {}),))],
        [Message("tool", "2", tool_call_id="1")],
    ],
)
async def test_the_scripted_model_rejects_unpaired_history(history):
    with pytest.raises(ModelError):
        await collect(ScriptedModel()(request_for("Hi", messages=history)))
