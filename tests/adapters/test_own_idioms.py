"""What the manual says of each framework's own hooks, and the recipes that it gives."""

import asyncio
import json
import runpy
from pathlib import Path

import agents as oa
import pytest
from comparison import compare
from langchain.agents import create_agent
from langchain.agents.middleware import before_agent
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from adapters.desks import WAYS, af_client, lc_model, oa_model
from callnext import Text, ToolCall

RECIPES = Path(__file__).parents[2] / "docs" / "recipes"
LEAK = [Text("Write to lee@exam"), Text("ple.org today.")]
ran = []


def get_weather(city: str) -> str:
    """Look up the weather."""
    ran.append("get_weather")
    return "Rain. Ask omar@example.org."


def refund(code: str) -> str:
    """Pay a refund."""
    ran.append("refund")
    return "paid"


def recipe(framework):
    return runpy.run_path(str(RECIPES / f"for_{framework}.py"))["build_agent"]


@pytest.fixture(params=[way for way in WAYS if way.startswith(("agent_framework", "langchain"))])
def desk(request, server, wait):
    ran.clear()
    framework, way = request.param.split("-")
    desk, tools = WAYS[request.param](server.url, way, wait, bare=True), [get_weather, refund]
    if framework == "langchain":
        desk.agent = recipe(framework)(lc_model(server.url), tools, checkpointer=InMemorySaver())
    else:
        desk.agent = recipe(framework)(af_client(server.url), tools)
    return desk


def test_no_recipe_needs_callnext():
    assert not any("callnext" in path.read_text("utf-8") for path in RECIPES.glob("for_*.py"))


def test_the_input_guard_costs_no_call_and_is_forgotten(desk, server):
    assert desk.say("What is my Password?").text.startswith("Sorry")
    assert not server.bodies and "".join(desk.shown).startswith("Sorry") == desk.streams
    assert desk.say("Weather?").text == "It is raining in Oslo."
    assert "Password" not in json.dumps(server.bodies)


def test_the_redactor_covers_the_prompt_a_tool_s_result_and_the_reply(desk, server):
    server.script(ToolCall("call_1", "get_weather", {"city": "Oslo"}), LEAK)
    assert desk.say("I am kim@example.org").text.endswith("EMAIL] today.")
    shown = "".join(desk.shown)
    desk.say("Again")
    assert "@" not in shown + json.dumps(server.bodies) and ("today" in shown) == desk.streams


def test_the_allow_list_denies_one_call_and_lets_the_other_run(desk, server):
    calls = [ToolCall("1", "refund", {"code": "A"}), ToolCall("2", "get_weather", {"city": "B"})]
    server.script(calls, "Done.")
    assert (desk.say("Refund me").text, ran) == ("Done.", ["get_weather"])
    assert ("tool", "This tool is not allowed.") in server.last()


def test_the_comparison_table(wait):
    assert {name: list(column.values()) for name, column in wait(compare()).items()} == {
        "callnext": ["A B model B A", "a reply", "0", "no", "no"],
        "Agent Framework": ["A B model B A", "a reply", "0", "no", "yes"],
        "LangChain": ["A B model B A", "a reply", "0", "yes", "yes"],
        "OpenAI Agents": ["A B model A B", "an exception", "1", "yes", "yes"],
    }


def test_langchain_s_redactor_leaks_under_astream_events(server, wait):
    async def events():
        agent = recipe("langchain")(lc_model(server.url), [])
        return [each async for each in agent.astream_events({"messages": ["Hi"]}, version="v2")]

    server.script(LEAK)
    assert "lee@exam" in repr(wait(events()))


def test_langchain_ignores_a_jump_that_was_not_declared(server):
    guard = before_agent(lambda state, runtime: {"jump_to": "end"})
    create_agent(lc_model(server.url), middleware=[guard]).invoke({"messages": ["Hi"]})
    assert server.model.calls == 1


def test_an_openai_agents_guardrail_can_hold_the_model_back(server, wait):
    @oa.input_guardrail(run_in_parallel=False)
    async def slow(context, agent, prompt):
        await asyncio.sleep(0.1)
        return oa.GuardrailFunctionOutput(None, tripwire_triggered=True)

    agent = oa.Agent("desk", model=oa_model(server.url), input_guardrails=[slow])
    with pytest.raises(oa.InputGuardrailTripwireTriggered):
        wait(oa.Runner.run(agent, "Hi"))
    assert not server.bodies


def test_a_langgraph_node_cannot_hold_back_the_stream_of_the_one_before(server):
    graph = StateGraph(MessagesState)
    graph.add_node(
        "model", lambda state: {"messages": lc_model(server.url).invoke(state["messages"])}
    )
    graph.add_node(
        "guard",
        lambda state: {
            "messages": {"role": "ai", "content": "No.", "id": state["messages"][-1].id}
        },
    )
    graph.add_edge(START, "model").add_edge("model", "guard")
    server.script(LEAK)
    stream = graph.compile().stream({"messages": ["Hi"]}, stream_mode="messages")
    assert "lee@example.org" in "".join(message.text for message, _ in stream)
