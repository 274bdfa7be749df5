"""What lessons 17 to 21 say of the frameworks, run with no adapter."""

import agent_framework as af
import agents as oa
import pytest
from agents.run import ModelInputData
from langchain.agents import create_agent
from langchain.agents.middleware import (
    ModelCallLimitMiddleware,
    SummarizationMiddleware,
    after_model,
    before_model,
)
from langchain.messages import AIMessage

from adapters.desks import af_client, lc_model, oa_model, weather
from callnext import ToolCall

CHAT = [("user", "one"), ("assistant", "two"), ("user", "three")]
AS_DICTS = [{"role": role, "content": text} for role, text in CHAT]


def endless(request):
    return ToolCall(f"call_{len(request.messages)}", "weather", {"city": "Oslo"})


def sent(server):
    return [message.text for message in server.model.last_request.messages]


def test_langchain_runs_after_model_functions_in_reverse(server):
    order = []
    listed = [after_model(name=n)(lambda state, runtime, n=n: order.append(n)) for n in "AB"]
    create_agent(lc_model(server.url), middleware=listed).invoke({"messages": ["Hi"]})
    assert order == ["B", "A"]


def test_agent_framework_s_max_iterations_counts_calls(server, wait, monkeypatch):
    client = af_client(server.url)
    monkeypatch.setitem(client.function_invocation_configuration, "max_iterations", 2)
    server.script(endless)
    wait(af.Agent(client, tools=[weather]).run("Hi"))
    assert server.model.calls == 2 + 1  # it then asks once more, for an answer


def test_langchain_s_limit_counts_calls(server):
    server.script(endless)
    limit = ModelCallLimitMiddleware(run_limit=2)
    create_agent(lc_model(server.url), [weather], middleware=[limit]).invoke({"messages": ["Hi"]})
    assert server.model.calls == 2


def test_openai_agents_max_turns_counts_calls(server, wait):
    server.script(endless)
    agent = oa.Agent("desk", model=oa_model(server.url), tools=[oa.function_tool(weather)])
    with pytest.raises(oa.MaxTurnsExceeded):
        wait(oa.Runner.run(agent, "Hi", max_turns=2))
    assert server.model.calls == 2


def test_agent_framework_s_sliding_window_trims_the_request(server, wait):
    window = af.SlidingWindowStrategy(keep_last_groups=1)
    agent = af.Agent(af_client(server.url), compaction_strategy=window)
    wait(agent.run([af.Message(role, [text]) for role, text in CHAT]))
    assert sent(server) == ["three"]


def test_openai_agents_input_filter_trims_one_call(server, wait):
    config = oa.RunConfig(
        call_model_input_filter=lambda data: ModelInputData(data.model_data.input[-1:], None),
        tracing_disabled=True,
    )
    agent = oa.Agent("desk", model=oa_model(server.url))
    result = wait(oa.Runner.run(agent, AS_DICTS, run_config=config))
    assert sent(server) == ["three"]
    assert result.to_input_list()[:3] == AS_DICTS


def test_langchain_s_summary_replaces_the_old_messages(server):
    server.script("In short.", "Done.")
    model = lc_model(server.url)
    summary = SummarizationMiddleware(model, trigger=("messages", 3), keep=("messages", 1))
    state = create_agent(model, middleware=[summary]).invoke({"messages": AS_DICTS})
    first, *rest = [message.text for message in state["messages"]]
    assert "In short." in first and rest == ["three", "Done."]


@pytest.mark.parametrize(("declared", "calls"), [(None, 1), (["end"], 0)])
def test_langchain_s_before_model_is_a_node_whose_jump_needs_an_edge(server, declared, calls):
    @before_model(can_jump_to=declared)
    def guard(state, runtime):
        return {"jump_to": "end"}

    agent = create_agent(lc_model(server.url), middleware=[guard])
    edges = [edge for edge in agent.get_graph().edges if edge.source == "guard.before_model"]
    assert {edge.conditional for edge in edges} == {bool(declared)}
    agent.invoke({"messages": ["Hi"]})
    assert server.model.calls == calls


def test_langchain_s_after_model_is_a_node_that_comes_after_the_stream(server):
    @after_model
    def hide(state, runtime):
        return {"messages": [AIMessage("No.", id=state["messages"][-1].id)]}

    server.script("Ask kim@example.org.")
    agent = create_agent(lc_model(server.url), middleware=[hide])
    assert "hide.after_model" in agent.get_graph().nodes
    stream = agent.stream({"messages": ["Hi"]}, stream_mode="messages")
    assert "kim@example.org" in "".join(message.text for message, _ in stream)
