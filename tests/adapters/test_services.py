"""What a service needs from an adapter: state after a restart, typed answers and approvals."""

import json
import pickle
from collections import defaultdict
from functools import partial

import agent_framework as af
import agents as oa
import openai
import pytest
from langchain.agents.structured_output import StructuredOutputValidationError
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from adapters.desks import (
    RAIN,
    REFUND,
    TOOLS,
    WAYS,
    WEATHER,
    af_client,
    lc_model,
    oa_model,
    ran,
    weather,
)
from adapters.provider import Reply
from callnext import Refusal, SessionError, Stop, ToolCall
from callnext import middleware as built_in
from callnext.adapters import agent_framework, langchain, openai_agents, saved_state

KIM = {"configurable": {"thread_id": "kim"}}
FUNCTION = {"name": "weather", "arguments": '{"city": "Oslo"}'}
CALLS = {"tool_calls": [{"index": 0, "id": "call_1", "type": "function", "function": FUNCTION}]}


async def ban(request, call_next):
    state = request.session.state
    if request.text == "Sorry":
        del state["banned"]
    if "idiot" in request.text:
        state["banned"] = True
    if state.get("banned"):
        yield Refusal("Banned.")
        return
    async for update in call_next(request):
        yield update


def copy_of_saver(saver):
    """A checkpointer that has only the bytes which the first one's serialiser wrote."""
    tables = {thread: dict(spaces) for thread, spaces in saver.storage.items()}
    tables, writes, blobs = pickle.loads(pickle.dumps((tables, dict(saver.writes), saver.blobs)))
    new = InMemorySaver()
    new.storage.update({thread: defaultdict(dict, spaces) for thread, spaces in tables.items()})
    new.writes.update(writes)
    new.blobs.update(blobs)
    return new


@pytest.fixture(params=[way for way in WAYS if "callnext" not in way])
def turn(request, server, wait, tmp_path):
    """`turn(agent, prompt)` loads the conversation, runs and saves. `turn.start` makes an agent."""
    framework, way = request.param.split("-")
    stored = {"langchain": InMemorySaver(), "agent_framework": af.AgentSession(session_id="kim")}
    ran.clear()

    def turn(agent, prompt):
        if framework == "langchain":
            agent.agent.checkpointer = stored[framework] = copy_of_saver(stored[framework])
        elif framework == "agent_framework":
            data = json.loads(json.dumps(stored[framework].to_dict()))
            agent.sessions["kim"] = stored[framework] = af.AgentSession.from_dict(data)
        else:
            agent.sessions["kim"] = oa.SQLiteSession("kim", tmp_path / "sessions.db")
        return agent.say(prompt).text

    turn.start = partial(WAYS[request.param], server.url, way, wait, tools=TOOLS)
    return turn


def test_a_restart_does_not_lift_a_ban(turn, server):
    assert turn(turn.start(middleware=[ban]), "Hello") == RAIN
    assert turn(turn.start(middleware=[ban]), "You idiot") == "Banned."
    agent = turn.start(middleware=[ban], states={"kim": {"banned": False}})
    assert (turn(agent, "Hello"), agent.say("Hello", "lee").text) == ("Banned.", RAIN)
    assert turn(turn.start(middleware=[ban]), "Sorry") == RAIN
    assert not any(word in json.dumps(server.bodies) for word in ("idiot", "banned", "callnext"))


def test_two_workers_that_take_turns_see_each_other_s_changes(turn):
    one, two = turn.start(middleware=[ban]), turn.start(middleware=[ban])
    turns = [(one, "Hello"), (two, "You idiot"), (one, "Hello"), (two, "Sorry"), (one, "Hello")]
    assert [turn(*each) for each in turns] == [RAIN, "Banned.", "Banned.", RAIN, RAIN]


def test_hidden_values_outlast_a_restart_and_reach_neither_caller_nor_model(turn, server):
    def owner() -> str:
        """Look up who booked."""
        return "kim@example.org"

    server.script(ToolCall("call_0", "owner", {}), RAIN)
    seams = {
        "tools": [owner, weather],
        "middleware": [built_in.redact_output()],
        "model_middleware": [built_in.redact_input(restore=["weather"])],
    }
    turn(first := turn.start(**seams), "Hello")
    server.script(ToolCall("call_1", "weather", {"city": "[EMAIL_1]"}), RAIN)
    turn(second := turn.start(**seams), "Weather?")
    assert ran == ["kim@example.org"]
    assert "kim@" not in "".join([*first.given, *second.given, json.dumps(server.bodies)])


def test_a_refund_in_a_failed_turn_is_known_after_a_restart(turn, server):
    async def fragile(request, call_next):
        if ran:
            raise KeyError("policy")
        return await call_next(request)

    server.script(REFUND, WEATHER, RAIN)
    with pytest.raises(Exception, match=r"policy|KeyError"):
        turn(turn.start(tool_middleware=[fragile]), "Refund me")
    assert turn(turn.start(), "Done?") == RAIN
    assert server.last().count(("tool", "paid 500")) == 1


def test_state_that_is_not_json_fails_aloud(turn):
    with pytest.raises(SessionError, match=r"session.state\['seen'\] holds a set"):
        turn(turn.start(states={"kim": {"seen": {1}}}), "Hello")


@pytest.mark.parametrize(
    "text", ["{", "[]", 7, '{"format": 2, "state": {"to": "kim@example.org"}}']
)
def test_a_damaged_or_newer_state_is_an_error_and_not_a_fresh_start(text):
    with pytest.raises(SessionError, match="damaged, or comes from a newer") as caught:
        saved_state.load({}, text)
    assert "kim" not in str(caught.value)


def test_the_first_format_still_opens():
    text = '{"format": 1, "revision": 3, "state": {"banned": true}, "unfinished": {}}'
    saved_state.load(state := {"customer": "kim"}, text)
    assert state == {"customer": "kim", "banned": True, "callnext_revision": 3}


def test_langchain_shows_the_state_in_no_stream_and_deletes_it_with_the_thread(server):
    def start(**more):
        return langchain.adapt(lc_model(server.url), middleware=[ban], checkpointer=saver, **more)

    saver, modes = InMemorySaver(), ["values", "updates", "debug", "checkpoints", "tasks"]
    graph = start()
    seen = [list(graph.stream({"messages": ["idiot"]}, KIM, stream_mode=modes)) for _ in "12"]
    assert "banned" not in repr([seen, list(graph.get_state_history(KIM))])
    assert all("messages" in each.values for each in graph.get_state_history(KIM))
    saver.delete_thread("kim")
    assert start().invoke({"messages": ["Hello"]}, KIM)["messages"][-1].text == RAIN


def test_a_langchain_subgraph_saves_with_its_parent_s_checkpointer(server):
    def say(prompt):
        parent = StateGraph(MessagesState)
        parent.add_node("desk", langchain.adapt(lc_model(server.url), middleware=[ban]))
        graph = parent.add_edge(START, "desk").compile(saver)
        return graph.invoke({"messages": [prompt]}, KIM)["messages"][-1].text

    saver = InMemorySaver()
    assert [say("Hello"), say("You idiot"), say("Hello")] == [RAIN, "Banned.", "Banned."]


def test_an_openai_agent_with_no_adapter_can_share_the_session(server, wait):
    agent = oa.Agent("desk", model=oa_model(server.url), tools=[oa.function_tool(weather)])
    runner = openai_agents.adapt(agent, states={"kim": {"secret": 1}})
    server.script(WEATHER, RAIN)
    wait(runner.run("Weather?", session=(session := oa.SQLiteSession("kim"))))
    assert "secret" in repr(wait(session.get_items()))
    assert "secret" not in repr(wait(runner.run("Again", session=session)).to_input_list())
    assert wait(oa.Runner.run(agent, "Again", session=session)).final_output == RAIN
    assert "secret" not in json.dumps(server.bodies)


def causes(error):
    return f"{error} {causes(error.__cause__)}" if error else ""


def test_a_deferred_call_fails_aloud_and_runs_nothing(foreign_desk, server):
    server.script([REFUND, WEATHER], RAIN)
    asks = built_in.require_approval(unless=["weather"], later=True)
    agent = foreign_desk(tools=TOOLS, tool_middleware=[asks])
    with pytest.raises(Exception) as caught:
        agent.say("Refund me")
    assert "cannot work with request.defer()" in causes(caught.value)
    assert (500 not in ran, server.model.calls) == (True, 1)
    assert agent.say("Done?").text == RAIN
    assert 500 not in ran and "waiting" not in json.dumps(server.bodies)


def test_a_langchain_tool_that_interrupts_cannot_be_resumed_past_the_layers(server):
    def refund(amount: int) -> str:
        """Ask, and then pay."""
        ran.append(interrupt("Pay?"))
        return "paid"

    ran.clear()
    server.script(REFUND, RAIN)
    graph = langchain.adapt(lc_model(server.url), [refund], checkpointer=InMemorySaver())
    graph.invoke({"messages": ["Refund me"]}, KIM)
    with pytest.raises(ValueError, match="cannot pause and resume"):
        graph.invoke(Command(resume=True), KIM)
    assert not ran


@pytest.mark.parametrize("seam", ["middleware", "model_middleware"])
def test_options_from_a_layer_fail_aloud(foreign_desk, server, seam):
    def cold(request, call_next):
        return call_next(request.replace(options={"temperature": 0}))

    with pytest.raises(ValueError, match=r"request\.options.*give these settings to its model"):
        foreign_desk(**{seam: [cold]}).say("Hi")
    assert not server.bodies


class Forecast(BaseModel):
    sky: str


@pytest.fixture(params=[way for way in WAYS if "callnext" not in way])
def typed(request, provider, wait):
    """`typed(*layers)` asks for a Forecast. It gives the typed answer, the mark and all else."""
    framework, way = request.param.split("-")

    def ask(*layers):
        desk, seams = (
            WAYS[request.param](provider.url, way, wait, bare=True),
            {"middleware": layers},
        )
        if framework == "langchain":
            more = {"response_format": Forecast, "checkpointer": InMemorySaver(), **seams}
            desk.agent = langchain.adapt(lc_model(provider.url), [weather], **more)
            mark = desk.say("Weather?").mark
            value = desk.agent.get_state(KIM).values["structured_response"]
        elif framework == "openai_agents":
            tools = [oa.function_tool(weather)]
            agent = oa.Agent(
                "desk", model=oa_model(provider.url), tools=tools, output_type=Forecast
            )
            desk.runner, desk.first = openai_agents.adapt(agent, **seams), []
            answer = desk.say("Weather?")
            value, mark = answer.text, answer.mark
        else:
            options = {"response_format": Forecast}
            agent = af.Agent(af_client(provider.url), tools=[weather], default_options=options)
            run = agent_framework.adapt(agent, **seams).run("Weather?", stream=desk.streams)
            response = wait(run.get_final_response() if desk.streams else run)
            mark = response.messages[-1].contents[-1].additional_properties.get("callnext")
            value, desk.given = response.text if mark else response.value, [response.to_json()]
        return value, mark, "".join(desk.given)

    return ask


def test_a_structured_answer_is_asked_for_and_passes_the_layers(typed, provider):
    provider.play(Reply(CALLS), Reply({"content": '{"sky": "ask kim@example.org"}'}))
    value, mark, given = typed(built_in.redact_output())
    assert (value, mark) == (Forecast(sky="ask [EMAIL]"), None) and "kim@" not in given
    assert "sky" in provider.last_body["response_format"]["json_schema"]["schema"]["properties"]


@pytest.mark.parametrize("refuses", [True, False])
def test_a_guard_can_refuse_or_stop_a_structured_answer(typed, provider, refuses):
    async def guard(request, call_next):
        assert "secret" in repr([update async for update in call_next(request)])
        if not refuses:
            raise Stop("no")
        yield Refusal("No.")

    provider.play(Reply({"content": '{"sky": "secret"}'}))
    value, mark, given = typed(guard)
    assert not isinstance(value, Forecast) and "secret" not in given
    assert (mark["refused"], provider.calls) == (refuses, 1)


def test_a_structured_answer_that_the_provider_cut_off_is_no_answer(typed, provider, request):
    provider.play(Reply({"content": '{"sky": "ask kim@example.org and'}, "length"))
    if "langchain" in request.node.name:  # its model raises before the adapter has the reply
        with pytest.raises(openai.LengthFinishReasonError):
            typed(built_in.redact_output())
    else:
        value, mark, given = typed(built_in.redact_output())
        assert not isinstance(value, Forecast) and mark["stop_reason"] and "kim@" not in given


def test_langchain_raises_its_own_error_for_an_answer_of_the_wrong_shape(server):
    server.script('{"sea": "calm"}')
    with pytest.raises(StructuredOutputValidationError):
        langchain.adapt(lc_model(server.url), response_format=Forecast).invoke({"messages": ["Hi"]})


def test_guards_get_checked_arguments_for_a_tool_with_only_a_schema(server):
    class Sky(BaseTool):
        name: str = "sky"
        description: str = "Its schema comes from its signature."

        def _run(self, forecast: Forecast) -> str:
            return "noted"

    async def guard(request, call_next):
        seen.append(request.call.arguments)
        return await call_next(request)

    fields = {"amount": {"type": "integer", "maximum": 100}, "note": {"default": "none"}}
    schema, seen = {"type": "object", "properties": fields}, []
    pay = StructuredTool(name="refund", args_schema=schema, func=lambda **given: "paid")
    sky = ToolCall("call_4", "sky", {"forecast": {"sky": "grey"}})
    server.script([REFUND, ToolCall("call_3", "refund", {"amount": 5})], sky, RAIN)
    graph = langchain.adapt(lc_model(server.url), [pay, Sky()], tool_middleware=[guard])
    graph.invoke({"messages": ["Hi"]})
    assert seen == [{"amount": 5, "note": "none"}, {"forecast": Forecast(sky="grey")}]
