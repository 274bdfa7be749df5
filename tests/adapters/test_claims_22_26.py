"""What lessons 22 to 26 say of the frameworks, where no other test runs it."""

from contextlib import suppress

import openai
import pytest
from agents.tracing.provider import DefaultTraceProvider
from agents.tracing.traces import NoOpTrace
from langchain.agents import create_agent
from langchain.agents.middleware import ToolRetryMiddleware

from adapters.desks import REFUND, lc_model
from callnext import ModelError


@pytest.mark.parametrize(("named", "payments"), [(None, 3), (["weather"], 1)])
def test_langchain_repeats_every_failed_tool_unless_some_are_named(server, named, payments):
    paid = []

    def refund(amount: int) -> str:
        """Pay a refund."""
        paid.append(amount)
        raise TimeoutError

    server.script(REFUND, "Sorry.")
    again = ToolRetryMiddleware(tools=named, initial_delay=0)
    agent = create_agent(lc_model(server.url), [refund], middleware=[again])
    with suppress(TimeoutError):
        agent.invoke({"messages": ["Refund me."]})
    assert len(paid) == payments


def test_the_openai_client_has_two_retries_of_its_own(server):
    server.script(ModelError("busy", transient=True))
    http = openai.DefaultHttpxClient(trust_env=False)
    with (
        openai.OpenAI(base_url=server.url, api_key="none", http_client=http) as client,
        pytest.raises(openai.InternalServerError),
    ):
        client.chat.completions.create(model="m", messages=[{"role": "user", "content": "Hi"}])
    assert server.model.calls == 1 + 2


def test_a_setting_turns_off_the_openai_agents_tracing(monkeypatch):
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    # A new provider, because other tests turn off the global one from code.
    assert isinstance(DefaultTraceProvider().create_trace("run"), NoOpTrace)
