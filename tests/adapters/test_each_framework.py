"""What is particular to one framework: its refusals, its other streams and its other content."""

import asyncio
import json
import subprocess
import sys
from functools import partial

import agent_framework as af
import agents as oa
import pytest
from agent_framework.openai import OpenAIChatClient
from agents.testing import ScriptedModel as OaScript
from agents.testing import assistant_message
from langchain.agents import middleware as lc
from langchain.agents.structured_output import ToolStrategy
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.errors import GraphRecursionError
from openai.types.responses import ResponseReasoningItem
from pydantic import BaseModel

from adapters.desks import ASYNC_WAYS, PICTURE, WAYS, af_client, lc_model, oa_model
from callnext import ModelError, Text, ToolCall, ToolResult
from callnext.adapters import agent_framework, langchain, openai_agents
from callnext.middleware import block_words, redact_output, tool_policy

WEATHER = ToolCall("call_1", "weather", {"city": "Oslo"})
LEAK = [Text("Write to kim@exam"), Text("ple.org today.")]
GUARDED = {"tool_middleware": [tool_policy({"weather": "allow"})]}
REDACTED = {"middleware": [redact_output()]}


def weather(city: str) -> str:
    """Look up the weather."""
    return "rain"


class Forecast(BaseModel):
    sky: str


def af_with(url, client=None, **options):
    return agent_framework.adapt(af.Agent(client or af_client(url), **options), **GUARDED)


def lc_with(url, tools=(), **options):
    return langchain.adapt(lc_model(url), tools, **options, **GUARDED)


def oa_with(url, **options):
    return openai_agents.adapt(oa.Agent("desk", model=oa_model(url), **options), **GUARDED)


def responses_client(url):
    return OpenAIChatClient(model="loopback", async_client=af_client(url).client)


@pytest.mark.parametrize(
    ("build", "options", "named"),
    [
        (af_with, {"tools": [{"type": "web_search"}]}, "hosted"),
        (af_with, {"tools": [af.tool(weather, approval_mode="always_require")]}, "approval_mode"),
        (af_with, {"default_options": {"conversation_id": "1"}}, "conversation id"),
        (af_with, {"tools": [partial(weather, city="Oslo")]}, "functools.partial"),
        (lc_with, {"tools": [{"type": "web_search"}]}, "built-in tool"),
        (lc_with, {"tools": [tool(weather, return_direct=True)]}, "return_direct"),
        (lc_with, {"response_format": ToolStrategy(Forecast)}, "ToolStrategy"),
        (lc_with, {"interrupt_before": ["tools"]}, "interrupts"),
        (lc_with, {"langchain_middleware": [lc.HumanInTheLoopMiddleware({"a": True})]}, "interr"),
        (oa_with, {"tools": [oa.WebSearchTool()]}, "web_search"),
        (oa_with, {"tools": [oa.function_tool(weather, needs_approval=True)]}, "needs_approval"),
        (oa_with, {"tool_use_behavior": "stop_on_first_tool"}, "tool_use_behavior"),
        (oa_with, {"handoffs": [oa.handoff(oa.Agent("other"))]}, "handoff"),
        (oa_with, {"handoffs": [oa.Agent("other", tools=[oa.WebSearchTool()])]}, "web_search"),
    ],
)
def test_what_cannot_be_guarded_is_refused_when_built(server, build, options, named):
    with pytest.raises(ValueError, match=f"cannot work with .*{named}"):
        build(server.url, **options)


def test_what_only_a_run_brings_is_refused_before_the_model_is_called(server, wait):
    runner = oa_with(server.url)
    for start in [
        lambda: runner.run("Hi", previous_response_id="1"),
        lambda: runner.run("Hi", run_config=oa.RunConfig(model=oa_model(server.url))),
        lambda: af_with(server.url).run("Hi", tools=[{"type": "web_search"}]),
    ]:
        with pytest.raises(ValueError, match="cannot work with"):
            wait(start())
    assert not server.bodies


def test_slips_in_building_name_the_fix(server):
    with pytest.raises(TypeError, match="langchain_middleware"):
        lc_with(server.url, middleware=[lc.PIIMiddleware("email")])
    with pytest.raises(TypeError, match="tool_middleware, states, not layers"):
        openai_agents.adapt(oa.Agent("desk"), layers=[])


def test_an_adapter_imports_its_own_framework_alone():
    code = "import sys, callnext.adapters.agent_framework; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "agent_framework" in loaded.split()
    assert not {"agents", "langchain", "openai"} & set(loaded.split())


def watching(log):
    async def layer(request, call_next):
        try:
            async for update in call_next(request):
                yield update
        except BaseException as error:
            log.append(type(error).__name__)
            raise

    return layer


@pytest.mark.parametrize("way", ASYNC_WAYS)
def test_a_cancelled_run_closes_its_layers_and_leaves_no_task(server, wait, way):
    log, started = [], asyncio.Event()

    async def weather(city: str) -> str:
        """Answer late."""
        started.set()
        await asyncio.sleep(0.05)
        log.append("finished")
        return "Rain."

    async def cancel():
        before = asyncio.all_tasks()
        run = asyncio.create_task(agent.ask("Weather?", "kim"))
        await started.wait()
        run.cancel()
        await asyncio.wait([run])
        if left := asyncio.all_tasks() - before:
            await asyncio.wait(left)

    server.script(WEATHER)
    agent = WAYS[way](
        server.url, way.partition("-")[2], wait, [weather], middleware=[watching(log)]
    )
    wait(cancel())
    assert log == ["finished", "CancelledError"]


def test_a_run_that_the_framework_gives_up_closes_its_layers(server, wait):
    log = []
    seams = {"middleware": [watching(log)]}
    server.script(lambda request: ToolCall(f"c{server.model.calls}", "weather", {"city": "Oslo"}))
    graph = langchain.adapt(lc_model(server.url), [weather], **seams)
    with pytest.raises(GraphRecursionError):
        graph.invoke({"messages": ["Hi"]}, {"recursion_limit": 2})
    agent = oa.Agent("desk", model=oa_model(server.url), tools=[oa.function_tool(weather)])
    with pytest.raises(oa.MaxTurnsExceeded):
        wait(openai_agents.adapt(agent, **seams).run("Hi", max_turns=1))

    @af.function_middleware
    async def enough(context, call_next):
        raise af.MiddlewareTermination

    agent = af.Agent(af_client(server.url), tools=[weather], middleware=[enough])
    agent = agent_framework.adapt(agent, **seams)
    wait(agent.run("Hi"))
    wait(agent.run("Hi", stream=True).get_final_response())
    assert log == ["CancelledError"] * 4


async def label(request, call_next):
    return ToolResult(f"<{(await call_next(request)).text}>")


def test_agent_framework_keeps_history_itself_and_leaves_the_agent_alone(server):
    agent = af.Agent(responses_client(server.url))
    assert agent_framework.adapt(agent).default_options["store"] is False
    assert "store" not in agent.default_options
    assert not agent.middleware and not agent.context_providers
    with pytest.raises(ValueError, match="store=True"):
        af_with(server.url, responses_client(server.url), default_options={"store": True})


def test_agent_framework_s_own_middleware_sees_only_what_left_the_layers(server, wait):
    seen = []

    @af.chat_middleware
    async def twice(context, call_next):
        for _ in range(2):
            await call_next()
            seen.append((await context.result.get_final_response()).text)

    server.script(LEAK)
    agent = agent_framework.adapt(af.Agent(af_client(server.url), middleware=[twice]), **REDACTED)
    wait(agent.run("Hi", stream=True).get_final_response())
    assert seen == ["Write to [EMAIL] today."] * 2


def test_agent_framework_keeps_usage_and_typed_output(server, wait):
    server.script('{"sky": "kim@example.org"}')
    agent = af.Agent(af_client(server.url), default_options={"response_format": Forecast})
    agent = agent_framework.adapt(agent, **REDACTED)
    response = wait(agent.run("Hi", stream=True).get_final_response())
    assert response.value == Forecast(sky="[EMAIL]")
    assert response.usage_details["output_token_count"] > 0


@pytest.mark.parametrize("streamed", [False, True])
def test_agent_framework_keeps_reasoning_and_a_tool_s_picture(wait, streamed):
    picture, thought = af.Content.from_uri(PICTURE), af.Content.from_text_reasoning(text="Hm.")
    sent = []

    class Client(af.FunctionInvocationLayer, af.ChatMiddlewareLayer, af.BaseChatClient):
        def _inner_get_response(self, *, messages, stream, **options):
            async def updates():
                call = af.Content.from_function_call("1", "radar")
                for each in (
                    [thought, af.Content.from_text("kim@example.org")] if sent[1:] else [call]
                ):
                    yield af.ChatResponseUpdate(role="assistant", contents=[each])

            sent.append(messages[-1])
            reply = self._build_response_stream(updates())
            return reply if stream else reply.get_final_response()

    agent = af.Agent(Client(), tools=[af.tool(lambda: ["rain", picture], name="radar")])
    run = agent_framework.adapt(agent, **REDACTED, tool_middleware=[label]).run(
        "Hi", stream=streamed
    )
    response = wait(run.get_final_response() if streamed else run)
    assert [each.text for each in response.messages[-1].contents] == ["Hm.", "[EMAIL]"]
    assert [each.text or each.uri for each in sent[1].contents[0].items] == [PICTURE, "<rain>"]


@pytest.mark.filterwarnings("ignore:.*v3")
def test_langchain_leaks_through_none_of_its_streams(server, wait):
    def weather(city: str) -> str:
        """Look up the weather."""
        return f"Ask {city} or kim@example.org"

    call = ToolCall("call_1", "weather", {"city": "kim@example.org"})
    server.script(lambda request: LEAK if request.messages[-1].role == "tool" else call)
    graph, given = (
        langchain.adapt(lc_model(server.url), [weather], **REDACTED),
        {"messages": ["Hi"]},
    )

    async def read(stream):
        return [each async for each in stream]

    events = wait(read(graph.astream_events(given, version="v2")))
    streams = [events, list(graph.stream_events(given, version="v3"))]
    for mode in ["messages", "updates", "values", "debug", "tasks", "tools"]:
        streams.append(list(graph.stream(given, stream_mode=mode)))
        streams.append(wait(read(graph.astream(given, stream_mode=mode))))
    for stream in map(repr, streams):
        assert "Ask [EMAIL] or [EMAIL]" in stream and "kim@" not in stream
    [start] = [event for event in events if event["event"] == "on_tool_start"]
    assert (start["name"], start["data"]["input"]) == ("weather", {"city": "[EMAIL]"})


def test_a_framework_s_own_tool_guard_judges_the_real_arguments(server, wait):
    seen, call = [], ToolCall("call_1", "weather", {"city": "kim@example.org"})
    server.script(lambda request: "Rain." if request.messages[-1].role == "tool" else call)

    @af.function_middleware
    async def in_af(context, call_next):
        seen.append(dict(context.arguments))
        await call_next()

    @lc.wrap_tool_call
    def in_lc(request, handler):
        seen.append(request.tool_call["args"])
        return handler(request)

    @oa.tool_input_guardrail
    def in_oa(data):
        seen.append(json.loads(data.context.tool_arguments))
        return oa.ToolGuardrailFunctionOutput.allow()

    agent = af.Agent(af_client(server.url), tools=[weather], middleware=[in_af])
    wait(agent_framework.adapt(agent, **REDACTED).run("Hi"))
    graph = lc_with(server.url, [weather], langchain_middleware=[in_lc], **REDACTED)
    graph.invoke({"messages": ["Hi"]})
    guarded = oa.function_tool(weather, tool_input_guardrails=[in_oa])
    agent = oa.Agent("desk", model=oa_model(server.url), tools=[guarded])
    wait(openai_agents.adapt(agent, **REDACTED).run("Hi"))
    assert seen == [call.arguments] * 3


def test_a_framework_s_own_guard_of_results_is_never_passed_in_silence(server, wait):
    def weather(city: str) -> str:
        """Look up the weather."""
        return "Ask kim@example.org"

    server.script(WEATHER)
    own = [lc.PIIMiddleware("email", apply_to_tool_results=True)]
    graph = lc_with(server.url, [weather], langchain_middleware=own, **REDACTED)
    with pytest.raises(ValueError, match="cannot work with apply_to_tool_results"):
        graph.invoke({"messages": ["Hi"]})
    allow = oa.ToolOutputGuardrail(lambda data: oa.ToolGuardrailFunctionOutput.allow())
    guarded = oa.function_tool(weather, tool_output_guardrails=[allow])
    agent = oa.Agent("desk", model=oa_model(server.url), tools=[guarded])
    with pytest.raises(oa.UserError) as caught:
        wait(openai_agents.adapt(agent, **REDACTED).run("Hi"))
    assert "cannot work with tool_output_guardrails" in str(caught.value.__cause__)
    assert "kim@" not in json.dumps(server.bodies)


def test_agent_framework_s_next_turn_sees_a_result_after_which_the_reader_left(server, wait):
    agent, session = af_with(server.url, tools=[weather]), af.AgentSession()

    async def leave_and_ask_again():
        async with agent.run("Hi", session=session, stream=True) as stream:
            async for update in stream:
                if update.role == "tool":
                    await agent.run("Done?", session=session)
                    break

    server.script(WEATHER, "Yes.")
    wait(leave_and_ask_again())
    assert server.last()[-2:] == [("tool", "rain"), ("user", "Done?")]


def test_a_tool_can_still_steer_its_framework(server, wait):
    def weather(city: str) -> str:
        """End the run."""
        raise af.MiddlewareTermination

    server.script(WEATHER, "Rain.")
    wait(af_with(server.url, tools=[weather]).run("Hi"))
    assert server.model.calls == 1


def test_langchain_keeps_reasoning_and_removes_a_refused_prompt():
    thought = {"type": "reasoning", "reasoning": "Hm."}
    reply = AIMessage([thought, {"type": "text", "text": "kim@example.org"}])
    layers = [block_words(["password"], refusal="No."), redact_output()]
    graph = langchain.adapt(GenericFakeChatModel(messages=iter([reply])), middleware=layers)
    last = graph.invoke({"messages": ["Hi"]})["messages"][-1]
    assert last.content == [thought, {"type": "text", "text": "[EMAIL]"}]
    assert [each.text for each in graph.invoke({"messages": ["My password"]})["messages"]] == [
        "No."
    ]


def test_langchain_s_own_middleware_goes_on_working_outside(server):
    def weather(city: str) -> str:
        """Look up the weather."""
        return "Ask kim@example.org"

    own = [
        lc.ModelRetryMiddleware(initial_delay=0),
        lc.PIIMiddleware("email", apply_to_tool_results=True),
    ]
    server.script(ModelError("busy", transient=True), WEATHER, "Rain.")
    state = lc_with(server.url, [weather], langchain_middleware=own).invoke({"messages": ["Hi"]})
    assert state["messages"][-1].text == "Rain." and state["messages"][-1].usage_metadata
    assert "@" not in json.dumps(server.bodies)


def test_openai_agents_layers_follow_a_handoff(server, wait):
    server.script(ToolCall("call_1", "transfer_to_mail", {}), LEAK)
    mail = oa.Agent("mail", model=oa_model(server.url))
    desk = oa.Agent("desk", model=oa_model(server.url), handoffs=[mail])
    mail.handoffs = [desk]
    result = wait(openai_agents.adapt(desk, **REDACTED).run("Hi"))
    assert (result.last_agent.name, result.final_output) == ("mail", "Write to [EMAIL] today.")
    assert result.context_wrapper.usage.requests == 2
    with pytest.raises(RuntimeError, match="the runner that adapt"):
        wait(oa.Runner.run(result.last_agent, "Hi"))


def test_openai_agents_keeps_reasoning_and_a_tool_s_picture(wait):
    thought = ResponseReasoningItem(id="r1", type="reasoning", summary=[])
    call = oa.testing.function_call("radar", {}, call_id="1")
    model = OaScript([[call], [thought, assistant_message("kim@example.org")]])

    @oa.function_tool
    def radar():
        return [oa.ToolOutputText(text="rain"), oa.ToolOutputImage(image_url=PICTURE)]

    agent = oa.Agent("desk", model=model, tools=[radar])
    result = wait(openai_agents.adapt(agent, **REDACTED, tool_middleware=[label]).run("Hi"))
    assert (result.new_items[-2].raw_item, result.final_output) == (thought, "[EMAIL]")
    parts = model.last_call.input[-1]["output"]
    assert [part.get("text") or part["image_url"] for part in parts] == [PICTURE, "<rain>"]
