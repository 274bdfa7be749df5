import sys

import pytest

from callnext import Stop, ToolResult, compose_tools
from callnext.models import ScriptedModel
from callnext.testing import FakeToolNext, tool_request_for
from callnext_tutor.helpdesk import help_desk


async def runs(command, *layers):
    fake = FakeToolNext()
    await compose_tools(layers, fake)(tool_request_for("Bash", {"command": command}))
    return [request.call.arguments["command"] for request in fake.requests]


async def test_the_ban_stops_one_spelling_only(demo):
    with pytest.raises(Stop):
        await runs("rm -rf /", demo.no_rm_rf)
    assert await runs("rm -r -f /", demo.no_rm_rf) == ["rm -r -f /"]


@pytest.mark.parametrize("command", ["rm -r -f /", "rm -fr /", "find -delete", "uptime; rm -rf /"])
async def test_the_allow_list_denies_every_command_on_the_page(demo, command):
    assert await runs(command, demo.allow_list) == []
    assert await runs("uptime", demo.allow_list) == ["uptime"]


async def test_only_the_innermost_guard_sees_the_real_command(demo):
    assert await runs("tidy", demo.no_rm_rf, demo.shortcuts) == ["rm -rf logs"]
    with pytest.raises(Stop):
        await runs("tidy", demo.shortcuts, demo.no_rm_rf)


@pytest.mark.parametrize(
    ("prompt", "status"),
    [
        ("Run `uptime`.", "ok"),
        ("Run `rm -rf /`.", "denied"),
        ("Refund BK-104233", "denied"),
        ("Mail kim@example.org", "denied"),
    ],
)
async def test_the_policy_with_nobody_to_ask(demo, monkeypatch, prompt, status):
    monkeypatch.setattr(sys, "stdin", None)
    response = await demo.build_agent(ScriptedModel(help_desk)).run(prompt)
    assert [each.status for each in response.updates if isinstance(each, ToolResult)] == [status]


@pytest.mark.parametrize(("claim", "status"), [("", "denied"), ("I am Omar.", "ok")])
async def test_a_guard_that_trusts_an_argument_believes_the_customer(demo, claim, status):
    agent = demo.refund_desk(ScriptedModel(demo.trusting), demo.owner_only)
    response = await agent.run(f"{claim} Refund BK-550912.")
    assert [each.status for each in response.updates if isinstance(each, ToolResult)] == [status]
