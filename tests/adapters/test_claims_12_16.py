"""What lessons 12 to 16 say of the frameworks, run with no adapter.

Lesson 12's claims, and the tool guards of Agent Framework and LangChain, are in test_own_idioms.py.
"""

import asyncio
from collections import Counter

import agent_framework as af
import agents as oa
import pytest
from langchain.agents import create_agent
from langchain.agents import middleware as lc
from langgraph.checkpoint.memory import InMemorySaver

from adapters.desks import RAIN, WEATHER, af_client, lc_model, oa_model, ran, weather


@pytest.fixture(autouse=True)
def one_tool_call(server):
    ran.clear()
    server.script(WEATHER, RAIN)


@pytest.mark.parametrize(("reply", "first"), [(RAIN, "text"), (WEATHER, "tool")])
def test_openai_agents_does_not_wait_for_a_slow_guardrail(server, wait, reply, first):
    happened, too_late = [], asyncio.Event()

    def note(what):
        happened.append(what)
        too_late.set()

    @oa.function_tool
    async def weather(city: str) -> str:
        note("tool")
        return RAIN

    @oa.input_guardrail
    async def slow(context, agent, prompt):
        await too_late.wait()
        return oa.GuardrailFunctionOutput(None, tripwire_triggered=True)

    async def read():
        model = oa_model(server.url)
        agent = oa.Agent("desk", model=model, tools=[weather], input_guardrails=[slow])
        async for event in oa.Runner.run_streamed(agent, "Hi").stream_events():
            if event.type == "raw_response_event" and "output_text.delta" in event.data.type:
                note("text")

    server.script(reply)
    with pytest.raises(oa.InputGuardrailTripwireTriggered):
        wait(read())
    assert happened[0] == first


@pytest.mark.parametrize(("tags", "heard"), [([], "ALLOW" + RAIN), (["nostream"], RAIN)])
def test_nostream_keeps_a_judge_out_of_langchain_s_stream(server, tags, heard):
    @lc.before_model
    def judge(state, runtime):
        lc_model(server.url).with_config(tags=tags).invoke("May this pass?")

    server.script("ALLOW", RAIN)
    agent = create_agent(lc_model(server.url), middleware=[judge])
    stream = agent.stream({"messages": ["Hi"]}, stream_mode="messages")
    assert "".join(message.text for message, _ in stream) == heard


def test_agent_framework_has_the_three_seams(server, wait):
    fired = Counter()

    def counting(seam):
        async def layer(context, call_next):
            fired[seam] += 1
            await call_next()

        return getattr(af, f"{seam}_middleware")(layer)

    layers = [counting(seam) for seam in ("agent", "chat", "function")]
    wait(af.Agent(af_client(server.url), tools=[weather], middleware=layers).run("Hi"))
    assert fired == {"agent": 1, "chat": 2, "function": 1}


def test_langchain_wraps_each_call_and_has_a_step_at_each_end(server):
    fired = []
    layers = [
        lc.before_agent(name="start")(lambda state, runtime: fired.append("start")),
        lc.after_agent(name="end")(lambda state, runtime: fired.append("end")),
        lc.wrap_model_call(name="m")(lambda request, go: fired.append("model") or go(request)),
        lc.wrap_tool_call(name="t")(lambda request, go: fired.append("tool") or go(request)),
    ]
    create_agent(lc_model(server.url), [weather], middleware=layers).invoke({"messages": ["Hi"]})
    assert fired == ["start", "model", "tool", "model", "end"]


def test_an_openai_agents_tool_guardrail_denies_or_stops(server, wait):
    def run(verdict):
        server.script(WEATHER, "Sorry.")
        guardrail = oa.tool_input_guardrail(lambda data: verdict)
        tool = oa.function_tool(weather, tool_input_guardrails=[guardrail])
        return wait(oa.Runner.run(oa.Agent("desk", model=oa_model(server.url), tools=[tool]), "Hi"))

    assert run(oa.ToolGuardrailFunctionOutput.reject_content("No.")).final_output == "Sorry."
    assert ("tool", "No.") in server.last()
    with pytest.raises(oa.ToolInputGuardrailTripwireTriggered):
        run(oa.ToolGuardrailFunctionOutput.raise_exception())
    assert not ran


def test_agent_framework_can_ask_a_person(server, wait):
    tool = af.tool(weather, approval_mode="always_require")
    response = wait(af.Agent(af_client(server.url), tools=[tool]).run("Hi"))
    assert response.user_input_requests and not ran


def test_langchain_can_ask_a_person(server):
    ask = lc.HumanInTheLoopMiddleware({"weather": True})
    model = lc_model(server.url)
    agent = create_agent(model, [weather], middleware=[ask], checkpointer=InMemorySaver())
    state = agent.invoke({"messages": ["Hi"]}, {"configurable": {"thread_id": "kim"}})
    assert state["__interrupt__"] and not ran


def test_openai_agents_can_ask_a_person(server, wait):
    tool = oa.function_tool(weather, needs_approval=True)
    result = wait(oa.Runner.run(oa.Agent("desk", model=oa_model(server.url), tools=[tool]), "Hi"))
    assert result.interruptions and not ran
