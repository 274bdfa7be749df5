import asyncio

import pytest

from callnext import Agent, Session, ToolCall, name_of
from callnext.middleware import limit_tool_calls, tool_policy
from callnext.models import ScriptedModel


def desk(numbers, *layers):
    """An agent whose model asks for all these calls in one reply, and the numbers that ran."""
    ran = []

    async def note(n: int):
        ran.append(n)
        await asyncio.sleep(0)
        return 1 / n

    def script(request):
        calls = [ToolCall(f"c{at}", "note", {"n": n}) for at, n in enumerate(numbers)]
        return calls if request.messages[-1].text == "Go" else "Done."

    return Agent(ScriptedModel(script), tools=[note], tool_middleware=layers), ran


def statuses(session):
    return [message.status for message in session.messages if message.role == "tool"]


async def test_calls_past_the_limit_are_denied_and_the_model_still_answers():
    agent, ran = desk([1, 2, 3, 4, 5], limit_tool_calls(2))
    assert (await agent.run("Go", session=(session := Session()))).text == "Done."
    assert ran == [1, 2]
    assert statuses(session) == ["ok", "ok", "denied", "denied", "denied"]


async def test_stopping_answers_every_sibling_and_calls_the_model_no_more():
    agent, ran = desk([1, 2, 3], limit_tool_calls(1, stop=True))
    response = await agent.run("Go", session=(session := Session()))
    assert response.stop_reason == "reached the limit of 1 tool call"
    assert (ran, agent.model.calls) == ([1], 1)
    assert statuses(session) == ["ok", "cancelled", "cancelled"]
    assert (await agent.run("Continue", session=session)).text == "Done."


async def test_the_count_spans_the_iterations_of_a_run():
    agent, ran = desk([], limit_tool_calls(3, stop=True))
    model = ScriptedModel(ToolCall("c", "note", {"n": 1}))
    await Agent(model, tools=agent.tools, tool_middleware=agent.tool_middleware).run("Go")
    assert (len(ran), model.calls) == (3, 4)


async def test_a_failed_call_counts_and_a_skipped_one_does_not():
    policy = tool_policy({"note": lambda r: "deny" if r.call.arguments["n"] == 7 else "allow"})
    agent, ran = desk([7, "seven", 0, 1, 2], limit_tool_calls(2), policy)
    await agent.run("Go")
    assert ran == [0, 1]


async def test_overlapping_calls_cannot_all_pass():
    async def five_at_once(request, call_next):
        return (await asyncio.gather(*(call_next(request) for _ in range(5))))[0]

    agent, ran = desk([1], five_at_once, limit_tool_calls(2))
    await agent.run("Go")
    assert ran == [1, 1]


async def test_each_run_has_its_own_count():
    agent, ran = desk([1, 2], limit_tool_calls(1))
    await asyncio.gather(*(agent.run("Go") for _ in range(100)))
    assert ran == [1] * 100


@pytest.mark.parametrize("calls", [-1, 2.5, "2", None, True])
def test_a_bad_limit_fails_when_the_layer_is_built(calls):
    with pytest.raises(ValueError, match="whole number"):
        limit_tool_calls(calls)


def test_it_has_its_public_name():
    assert name_of(limit_tool_calls(0)) == "limit_tool_calls"
