"""The recipes for Pydantic AI, for your own openai call, and for approvals that wait."""

import json
import runpy
from pathlib import Path

import openai
import pydantic_ai
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from adapters.desks import RAIN, REFUND, af_client, lc_model, oa_model, ran, refund
from adapters.provider import Rejection, Reply
from callnext import Agent, Text, ToolCall
from callnext.middleware import tool_policy

RECIPES = Path(__file__).parents[2] / "docs" / "recipes"
LEAK = [Text("Write to lee@exam"), Text("ple.org today.")]


def recipe(name):
    return runpy.run_path(str(RECIPES / f"{name}.py"))


@pytest.fixture(autouse=True)
def fresh(monkeypatch):
    monkeypatch.setenv("PYDANTIC_AI_NO_VERSION_CHECK", "1")  # it would call its makers' server
    ran.clear()


class Forecast(BaseModel):
    ask: list[str]


def get_weather(city: str) -> Forecast:
    """Look up the weather."""
    ran.append(city)
    return Forecast(ask=["omar@example.org"])


def pydantic_model(url):
    return OpenAIChatModel("loopback", provider=OpenAIProvider(base_url=url, api_key="none"))


@pytest.fixture(params=["run", "run_stream", "run_stream_events"])
def say(request, server, wait):
    """One turn under the Pydantic AI recipe. It gives the text that the caller was shown."""
    build = recipe("for_pydantic_ai")["build_agent"]
    agent, history = build(pydantic_model(server.url), [get_weather, refund]), []

    async def ask(prompt):
        run = getattr(agent, request.param)(prompt, message_history=list(history))
        if request.param == "run":
            shown = (result := await run).output
        elif request.param == "run_stream":
            async with run as result:
                shown = "".join([text async for text in result.stream_text(delta=True)])
        else:
            async with run as stream:
                events = [event async for event in stream]
            assert "lee@" not in repr(events)
            shown = (result := events[-1].result).output
        history[:] = result.all_messages()
        return shown

    return lambda prompt: wait(ask(prompt))


def test_pydantic_ai_s_input_guard_costs_no_call(say, server):
    with pytest.raises(Exception, match="Sorry, I cannot help"):
        say("What is my Password?")
    assert not server.bodies and say("Weather?") == RAIN


def test_pydantic_ai_s_redactor_covers_the_prompt_a_tool_s_result_and_the_reply(say, server):
    server.script(ToolCall("call_1", "get_weather", {"city": "Oslo"}), LEAK)
    assert [say("I am kim@example.org"), say("Again")] == ["Write to [EMAIL] today."] * 2
    assert "@" not in json.dumps(server.bodies) and ran == ["Oslo"]


def test_pydantic_ai_s_allow_list_denies_one_call_and_lets_the_other_run(say, server):
    server.script([REFUND, ToolCall("call_1", "get_weather", {"city": "Oslo"})], "Done.")
    assert (say("Refund me"), ran) == ("Done.", ["Oslo"])
    assert ("tool", "This tool is not allowed.") in server.last()


def test_wrapping_a_whole_agent_as_a_model_hides_its_tools_from_tool_layers(server, wait):
    inner = pydantic_ai.Agent(pydantic_model(server.url), tools=[refund])

    async def whole_agent(request):
        yield Text((await inner.run(request.text)).output)

    server.script(REFUND, "Paid.")
    agent = Agent(whole_agent, tool_middleware=[tool_policy({"refund": "deny"})])
    assert (wait(agent.run("Refund me")).text, ran) == ("Paid.", [500])


@pytest.fixture
def own(provider, wait, monkeypatch):
    monkeypatch.setattr("random.uniform", lambda low, high: 0)  # so that `retry` does not pause
    client = openai.AsyncOpenAI(base_url=provider.url, api_key="none")
    agent = recipe("own_openai_call")["build_agent"](client, "first", "backup")
    yield lambda prompt: wait(agent.run(prompt))
    wait(client.close())


@pytest.mark.parametrize("failures", [2, 5])  # with five, only the backup's third try answers
def test_your_own_call_is_retried_replaced_and_redacted(own, provider, failures):
    provider.play(*[Rejection(503, "overloaded")] * failures, Reply({"content": "kim@example.org"}))
    assert (own("Hi").text, provider.calls) == ("[EMAIL]", failures + 1)


def test_your_own_call_is_guarded_and_reports_a_cut_reply_and_a_last_failure(own, provider):
    provider.play(Reply({"content": "Half"}, "length"))
    assert own("My password?").refused and provider.calls == 0
    assert own("Hi").stop_reason == "the reply was cut off: length"
    provider.play(Rejection(503, "overloaded"))
    with pytest.raises(openai.InternalServerError):
        own("Hi")
    assert provider.calls == 6


@pytest.mark.parametrize("answer", [True, False])
@pytest.mark.parametrize("framework", ["langchain", "agent_framework", "openai_agents"])
def test_a_native_approval_runs_the_refund_only_after_a_yes(server, wait, framework, answer):
    async def approve(arguments):
        asked.append((arguments["amount"], list(ran)))
        return answer

    model = {"langchain": lc_model, "agent_framework": af_client, "openai_agents": oa_model}
    asked, more = [], [InMemorySaver()] if framework == "langchain" else []
    server.script(REFUND, "Done.")
    run = recipe("native_approvals")[f"in_{framework}"]
    assert wait(run(model[framework](server.url), refund, "Refund me", approve, *more)) == "Done."
    assert (asked, ran) == ([(500, [])], [500] if answer else [])
