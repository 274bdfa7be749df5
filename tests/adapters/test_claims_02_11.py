"""What lessons 02 to 11 say of the frameworks, beyond test_claims.py and test_own_idioms.py."""

from contextlib import suppress

import agent_framework as af
import agents as oa
import openai
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import (
    ModelRequest,
    PIIMiddleware,
    after_model,
    before_model,
    wrap_model_call,
)
from langchain.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver

from adapters.desks import RAIN, af_client, lc_model, oa_model
from callnext import Text

ADDRESS = "lee@example.org"
SPLIT = [Text("Write to lee@exam"), Text("ple.org today.")]
HI = {"messages": ["Hi"]}


async def streamed(agent):
    return "".join([update.text async for update in agent.run("Hi", stream=True)])


def pieces(agent):
    return [each.text for each, _ in agent.stream(HI, stream_mode="messages") if each.text]


@af.agent_middleware
async def af_guard(context, call_next):
    if "password" in context.messages[-1].text:
        context.result = af.AgentResponse(messages=af.Message("assistant", ["No."]))
    else:
        await call_next()


@wrap_model_call
def lc_guard(request, handler):
    return AIMessage("No.") if "password" in request.messages[-1].text else handler(request)


def test_02_and_05_agent_framework_s_middleware_nests_around_the_call(server, wait):
    log = []

    def named(name):
        @af.agent_middleware
        async def layer(context, call_next):
            log.append((name, context.messages[-1].text, server.model.calls))
            await call_next()
            log.append((name, context.result.text, server.model.calls))

        return layer

    wait(af.Agent(af_client(server.url), middleware=[named("A"), named("B")]).run("Hi"))
    assert log == [("A", "Hi", 0), ("B", "Hi", 0), ("B", RAIN, 1), ("A", RAIN, 1)]


def test_02_and_05_langchain_s_wrappers_nest_around_the_call(server):
    log = []

    def named(name):
        @wrap_model_call(name=name)
        def layer(request, handler):
            log.append((name, request.messages[-1].text, server.model.calls))
            response = handler(request)
            log.append((name, response.result[-1].text, server.model.calls))
            return response

        return layer

    create_agent(lc_model(server.url), middleware=[named("A"), named("B")]).invoke(HI)
    assert log == [("A", "Hi", 0), ("B", "Hi", 0), ("B", RAIN, 1), ("A", RAIN, 1)]


def test_02_and_06_an_openai_agents_guardrail_gets_nothing_to_call(server, wait):
    given = []

    @oa.input_guardrail
    def guard(*arguments):
        given.extend(arguments)
        return oa.GuardrailFunctionOutput(None, tripwire_triggered=False)

    agent = oa.Agent("desk", model=oa_model(server.url), input_guardrails=[guard])
    assert wait(oa.Runner.run(agent, "Hi")).final_output == RAIN
    assert given and not any(map(callable, given))


def test_04_agent_framework_s_call_next_returns_before_a_streamed_call(server, wait):
    calls = []

    @af.agent_middleware
    async def logger(context, call_next):
        await call_next()
        calls.append(server.model.calls)

    assert wait(streamed(af.Agent(af_client(server.url), middleware=[logger]))) == RAIN
    assert calls == [0]


def test_04_and_05_langchain_s_steps_are_separate_and_the_after_steps_run_in_reverse(server):
    def steps(name):
        return [
            before_model(name=f"{name}_in")(lambda state, runtime: None),
            after_model(name=f"{name}_out")(lambda state, runtime: None),
        ]

    agent = create_agent(lc_model(server.url), middleware=[*steps("A"), *steps("B")])
    ran = [node for step in agent.stream(HI, stream_mode="updates") for node in step]
    assert [node.partition(".")[0] for node in ran] == ["A_in", "B_in", "model", "B_out", "A_out"]


@pytest.mark.parametrize(("prompt", "expected"), [("My password?", 0), ("Any seats?", 1)])
def test_06_a_fake_counts_the_calls_of_a_framework_s_guard(server, wait, prompt, expected):
    calls = []

    async def call_next():
        calls.append("Agent Framework")

    agent, messages = af.Agent(af_client(server.url)), [af.Message("user", [prompt])]
    wait(af_guard(af.AgentContext(agent=agent, messages=messages), call_next))
    request = ModelRequest(model=lc_model(server.url), messages=[HumanMessage(prompt)])
    lc_guard.wrap_model_call(request, lambda request: calls.append("LangChain"))
    assert calls == ["Agent Framework", "LangChain"] * expected and not server.bodies


def test_07_the_openai_client_needs_only_a_key_in_the_environment(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "an-example-key")
    http = openai.DefaultHttpxClient(trust_env=False)
    with openai.OpenAI(base_url=server.url, http_client=http) as client:
        client.chat.completions.create(model="any", messages=[{"role": "user", "content": "Hi"}])
    assert (client.api_key, server.model.calls) == ("an-example-key", 1)


def test_03_and_08_langchain_s_wrapper_refuses_with_no_call_and_keeps_the_message(server):
    agent = create_agent(lc_model(server.url), middleware=[lc_guard], checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "kim"}}
    refusal = agent.invoke({"messages": ["My password?"]}, config)["messages"][-1]
    assert (refusal.text, server.model.calls) == ("No.", 0)
    agent.invoke(HI, config)
    assert server.model.last_request.messages[0].text == "My password?"


def test_09_langchain_s_after_model_check_comes_after_the_stream(server):
    @after_model
    def check(state, runtime):
        return {"messages": [AIMessage("No.", id=state["messages"][-1].id)]}

    server.script(SPLIT)
    assert ADDRESS in "".join(pieces(create_agent(lc_model(server.url), middleware=[check])))


def test_09_and_11_an_openai_agents_output_guardrail_raises_after_the_text_has_left(server, wait):
    shown = []

    @oa.output_guardrail
    def guard(context, agent, reply):
        return oa.GuardrailFunctionOutput(None, tripwire_triggered=ADDRESS in reply)

    async def read():
        agent = oa.Agent("desk", model=oa_model(server.url), output_guardrails=[guard])
        with suppress(oa.OutputGuardrailTripwireTriggered):
            async for event in oa.Runner.run_streamed(agent, "Hi").stream_events():
                if event.type == "raw_response_event" and "output_text.delta" in event.data.type:
                    shown.append(event.data.delta)
            pytest.fail("The guardrail did not trip.")

    server.script(SPLIT)
    wait(read())
    assert "".join(shown) == f"Write to {ADDRESS} today."


@pytest.mark.parametrize("buffer", [False, True])
def test_11_agent_framework_s_transform_of_each_update_misses_a_split_address(server, wait, buffer):
    def hide(update):
        for content in update.contents:
            content.text = content.text and content.text.replace(ADDRESS, "[EMAIL]")
        return update

    @af.chat_middleware
    async def redactor(context, call_next):
        context.stream_buffer_updates = buffer
        context.stream_update_transforms.append(hide)
        await call_next()

    agent = af.Agent(af_client(server.url), middleware=[redactor])
    server.script(Text(ADDRESS), SPLIT)
    assert wait(streamed(agent)) == "[EMAIL]"
    assert ADDRESS in wait(streamed(agent))


def test_11_langchain_s_redactor_checks_output_only_if_asked_and_then_in_one_piece(server):
    def shown(**options):
        redactor = PIIMiddleware("email", **options)
        return pieces(create_agent(lc_model(server.url), middleware=[redactor]))

    server.script(SPLIT)
    assert ADDRESS in "".join(shown())
    assert shown(apply_to_output=True) == ["Write to [REDACTED_EMAIL] today."]
