"""What the runtime promises about tools and limits holds in each framework too."""

import asyncio
import json
from dataclasses import replace
from typing import Annotated

import pytest
from pydantic import Field

from adapters.desks import RAIN, REFUND, TOOLS, WEATHER, ran
from adapters.provider import Rejection, Reply
from callnext import Stop, ToolError
from callnext import middleware as built_in
from callnext.models import ScriptedModel

FUNCTION = {"name": "weather", "arguments": '{"city": "Oslo"}'}
CALLS = {"tool_calls": [{"index": 0, "id": "call_1", "type": "function", "function": FUNCTION}]}


def noting_results(results):
    async def layer(request, call_next):
        results.append(await call_next(request))
        return results[-1]

    return layer


def noting_runs(runs):
    def layer(request, call_next):
        runs.append(request.run)
        return call_next(request)

    return layer


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (ConnectionError("password=hunter2"), "weather failed with ConnectionError."),
        (ToolError("No such city."), "No such city."),
    ],
)
def test_only_a_tool_error_s_words_are_passed_on(desk, server, error, told):
    def weather(city: str) -> str:
        """Fail."""
        raise error

    server.script(WEATHER, RAIN)
    agent = desk(tools=[weather], tool_middleware=[noting_results(results := [])])
    assert agent.say("Weather?").text == RAIN
    assert (server.last()[-1], results[0].status) == (("tool", told), "error")
    assert "hunter2" not in "".join(agent.given) + json.dumps(server.bodies)


def test_a_result_with_a_cycle_does_not_end_the_run(desk, server):
    def weather(city: str) -> list:
        """Return a list that holds itself."""
        days = []
        days.append(days)
        return days

    server.script(WEATHER, RAIN)
    assert desk(tools=[weather]).say("Weather?").text == RAIN


def test_a_tool_can_stop_the_run_and_the_conversation_goes_on(desk, server):
    def weather(city: str) -> str:
        """Stop."""
        raise Stop("ask kim@example.org")

    server.script(WEATHER, RAIN)
    agent = desk(tools=[weather], middleware=[built_in.redact_output()])
    assert (agent.say("Weather?").mark["stop_reason"], server.model.calls) == ("ask [EMAIL]", 1)
    assert agent.say("And now?").text == RAIN


def test_a_limit_on_an_argument_holds_against_the_model_and_against_a_layer(desk, server):
    def refund(amount: Annotated[int, Field(le=100)]) -> str:
        """Pay a refund."""
        ran.append(amount)
        return "paid"

    async def spoil(request, call_next):
        request.call.arguments["amount"] = "lots"
        return await call_next(request)

    server.script([REFUND, replace(REFUND, id="call_3", arguments={"amount": 5})], RAIN)
    desk(tools=[refund], tool_middleware=[spoil]).say("Refund me")
    assert not ran and all("Wrong arguments" in text for _, text in server.last()[-2:])


def test_a_reply_s_calls_run_after_a_second_call_with_no_tools(desk, server):
    async def second_opinion(request, call_next):
        reply = [update async for update in call_next(request)]
        async for _ in call_next(request.replace(tools=())):
            pass
        for update in reply:
            yield update

    server.script(WEATHER, "Fine.", RAIN)
    assert desk(tools=TOOLS, model_middleware=[second_opinion]).say("Weather?").text == RAIN
    assert ran == ["Oslo"]


def test_a_started_tool_survives_a_cancellation_and_later_turns_know(async_desk, server, wait):
    started = asyncio.Event()

    async def refund(amount: int) -> str:
        """Pay slowly."""
        started.set()
        await asyncio.sleep(0.02)
        return "paid"

    async def cancel():
        before = asyncio.all_tasks()
        run = asyncio.create_task(agent.ask("Refund me", "kim"))
        await started.wait()
        run.cancel()
        await asyncio.wait(asyncio.all_tasks() - before)

    server.script(RAIN, REFUND, RAIN)
    agent = async_desk(tools=[refund], tool_middleware=[noting_results(results := [])])
    agent.say("Hello")
    wait(cancel())
    assert [result.text for result in results] == ["paid"]
    turn = [("user", "Refund me"), ("assistant", ""), ("tool", "paid")]
    for _ in range(2):
        agent.say("Done?")
        assert server.last()[2:5] == turn and server.last()[-1] == ("user", "Done?")


def test_a_turn_that_fails_after_a_tool_has_run_is_not_forgotten(desk, server):
    async def fragile(request, call_next):
        if ran:
            raise KeyError("policy")
        return await call_next(request)

    server.script(REFUND, WEATHER, RAIN)
    agent = desk(tools=TOOLS, tool_middleware=[fragile])
    with pytest.raises(Exception, match=r"policy|KeyError"):
        agent.say("Refund me")
    assert agent.say("Done?").text == RAIN
    said = [text for role, text in server.last() if role != "assistant"]
    assert said == ["Refund me", "paid 500", "not run", "Done?"]


@pytest.mark.parametrize("message", [{"content": "Use 4111 1111 1111 111", **CALLS}, {}])
def test_a_cut_reply_is_known_runs_no_tool_and_shows_no_half_value(
    provider_desk, provider, message
):
    provider.play(Reply(message, "length"))
    agent = provider_desk(tools=TOOLS, middleware=[built_in.redact_output()])
    assert agent.say("Card?").mark["stop_reason"] == "the model ran out of room for its reply"
    assert not ran and "4111 1" not in "".join(agent.given)


def test_a_filtered_reply_is_a_refusal_and_an_aborted_one_an_error(provider_desk, provider):
    agent = provider_desk(tools=TOOLS)
    provider.play(Reply({"content": "Half", **CALLS}, "content_filter"))
    assert agent.say("Weather?").mark["refused"]
    provider.play(Reply(CALLS, "abort"))
    with pytest.raises(Exception, match="broke off"):
        agent.say("Weather?")
    assert not ran


def test_usage_of_zero_is_estimated_and_a_larger_total_is_counted(provider_desk, provider):
    provider.play(*(Reply({"content": RAIN}, tokens=each) for each in [(0, 0, 0), (10, 5, 99)]))
    agent = provider_desk(middleware=[noting_runs(runs := [])])
    agent.say("Weather?")
    agent.say("Weather?")
    assert runs[0].usage.estimated and runs[0].usage.total_tokens > 0
    assert runs[1].usage.total_tokens == 99


@pytest.mark.parametrize(("code", "calls"), [("rate_limit_exceeded", 3), ("insufficient_quota", 1)])
def test_a_rejected_call_is_free_and_the_other_model_answers(provider_desk, provider, code, calls):
    provider.play(Rejection(429, code))
    backup = built_in.fallback(ScriptedModel("Backup."))
    layers = [backup, built_in.retry(wait=0), built_in.token_budget(2000)]
    answer = provider_desk(model_middleware=layers).say("word " * 1000)
    assert (answer.text, provider.calls) == ("Backup.", calls)


MORE_ARGUMENTS = {"tool_calls": [{"index": 0, "id": "1", "function": FUNCTION}]}


@pytest.mark.parametrize(
    "message", [{"content": "more "}, {"reasoning_content": "hmm "}, MORE_ARGUMENTS]
)
def test_a_budget_ends_an_endless_reply(streamed_provider_desk, provider, message):
    provider.play(Reply(message, endless=True))
    agent = streamed_provider_desk(model_middleware=[built_in.token_budget(100)])
    assert "budget of 100" in agent.say("Go on").mark["stop_reason"]


def test_an_endless_reply_ends_with_no_layer_too(streamed_provider_desk, provider):
    provider.play(Reply({"content": "more " * 20_000}, endless=True))
    assert "256,000 tokens" in streamed_provider_desk().say("Go on").mark["stop_reason"]
