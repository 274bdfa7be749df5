"""Five things that the manual and the lessons say of the frameworks, run with no adapter."""

import agent_framework as af
import agents as oa
import openai
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import after_model
from langchain.messages import AIMessage

from adapters.desks import WEATHER, af_client, lc_model, oa_model, ran, weather
from callnext import ModelError

SECRET = "The code is SECRET."


def streamed(agent, wait):
    async def read():
        return "".join([update.text async for update in agent.run("Hi", stream=True)])

    return wait(read())


def test_nostream_does_not_make_an_after_model_check_safe(server):
    @after_model
    def check(state, runtime):
        return {"messages": [AIMessage("No.", id=state["messages"][-1].id)]}

    server.script(SECRET)
    model = lc_model(server.url).model_copy(update={"tags": ["nostream"]})
    agent, given = create_agent(model, middleware=[check]), {"messages": ["Hi"]}
    assert agent.invoke(given)["messages"][-1].text == "No."
    first, *_ = [message.text for message, _ in agent.stream(given, stream_mode="messages")]
    assert first == SECRET


def test_agent_framework_needs_more_than_buffering_to_change_a_stream(server, wait):
    def in_place(response):
        response.messages[0].contents[0].text = "No."

    def returned(response):
        in_place(response)
        return response

    def shown(transform, buffer=True, to_updates=af.ChatResponse.to_updates):
        @af.chat_middleware
        async def check(context, call_next):
            context.stream_buffer_updates = buffer
            context.stream_result_transforms.append(transform)
            context.stream_result_to_updates = to_updates
            await call_next()

        return streamed(af.Agent(af_client(server.url), middleware=[check]), wait)

    server.script(SECRET)
    assert shown(returned) == "No."
    assert shown(returned, buffer=False) == SECRET
    assert shown(in_place, to_updates=None) == SECRET
    with pytest.raises(RuntimeError, match="result_to_updates"):
        shown(returned, to_updates=None)


def test_openai_agents_tool_guardrails_run_in_order_until_one_rejects(server, wait):
    asked, verdicts = [], oa.ToolGuardrailFunctionOutput

    def guardrail(name, verdict):
        return oa.ToolInputGuardrail(lambda data: asked.append(name) or verdict, name)

    allow, reject = verdicts.allow(), verdicts.reject_content("No.")
    guardrails = [guardrail("A", allow), guardrail("B", reject), guardrail("C", allow)]
    tool = oa.function_tool(weather, tool_input_guardrails=guardrails)
    ran.clear()
    server.script(WEATHER, "Sorry.")
    wait(oa.Runner.run(oa.Agent("desk", model=oa_model(server.url), tools=[tool]), "Hi"))
    assert (asked, ran) == (["A", "B"], [])


def test_openai_agents_retries_need_a_policy_and_the_client_retries_only_at_first(server, wait):
    client = af_client(server.url).client.with_options(max_retries=1)

    def calls(policy):
        retry = oa.ModelRetrySettings(max_retries=2, backoff={"initial_delay": 0}, policy=policy)
        model = oa.OpenAIChatCompletionsModel("loopback", client)
        agent = oa.Agent("desk", model=model, model_settings=oa.ModelSettings(retry=retry))
        server.script(ModelError("busy", transient=True))
        with pytest.raises(openai.InternalServerError):
            wait(oa.Runner.run(agent, "Hi"))
        return server.model.calls

    assert calls(None) == 2  # the client's two tries, and no more
    assert calls(lambda context: True) == 2 + 1 + 1


def test_agent_framework_s_result_must_be_a_stream_for_a_caller_who_streams(server, wait):
    refusal = af.AgentResponse(messages=af.Message("assistant", ["No."]))

    async def updates():
        yield af.AgentResponseUpdate(role="assistant", contents=refusal.messages[0].contents)

    def refusing(result):
        @af.agent_middleware
        async def guard(context, call_next):
            context.result = result

        return af.Agent(af_client(server.url), middleware=[guard])

    assert wait(refusing(refusal).run("Hi")).text == "No."
    assert streamed(refusing(af.ResponseStream(updates())), wait) == "No."
    with pytest.raises(ValueError, match="ResponseStream"):
        streamed(refusing(refusal), wait)
