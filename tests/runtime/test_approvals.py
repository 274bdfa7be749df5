"""A call that waits for a person, who answers in a later run."""

import asyncio
import json
from contextlib import aclosing
from datetime import date

import pytest

from callnext import Agent, Hooks, LayerError, Refusal, Session, ToolCall, ToolResult
from callnext.middleware import redact_input, redact_output, require_approval, tool_policy
from callnext.models import ScriptedModel

REFUND = ToolCall("c1", "refund", {"amount": "900"})
SMALL = ToolCall("c2", "refund", {"amount": 5})
NOTHING_WAITS = "no call is waiting for this answer"


async def large_waits(request, call_next):
    if request.call.arguments["amount"] > 100:
        return request.defer()
    return await call_next(request)


def desk(*tool_layers, calls=(REFUND,), **more):
    paid = []

    async def refund(amount: int, to: str = "card", on: date = date(2027, 1, 2)):
        await asyncio.sleep(0)
        paid.append(amount)
        return f"Paid {amount}."

    def script(request):
        last = request.messages[-1]
        return list(calls) if last.text == "Refund me" else f"So: {last.text}"

    layers = tool_layers or [large_waits]
    return Agent(ScriptedModel(script), tools=[refund], tool_middleware=layers, **more), paid


async def waiting(agent):
    """A session in which a call waits, as another process would load it."""
    session = Session()
    await agent.run("Refund me", session=session)
    return Session.from_dict(json.loads(json.dumps(session.to_dict())))


def statuses(session):
    return [message.status for message in session.messages if message.role == "tool"]


@pytest.mark.parametrize(
    "layer",
    [large_waits, require_approval(later=True), tool_policy({"refund": lambda r: r.defer()})],
)
async def test_the_run_ends_with_the_call_as_it_would_run(layer):
    (agent, paid), session = desk(layer), Session()
    response = await agent.run("Refund me", session=session)
    shown = ToolCall("c1", "refund", {"amount": 900, "to": "card", "on": "2027-01-02"})
    assert response.pending == session.pending == [shown]
    assert (response.stop_reason, paid, agent.model.calls) == ("waiting for approval", [], 1)
    response = await agent.resume(session, {"c1": True})
    assert (response.text, response.stop_reason, paid) == ("So: Paid 900.", None, [900])


async def test_a_yes_after_a_restart_leaves_the_conversation_of_an_unbroken_run():
    session, unbroken = await waiting(desk()[0]), Session()
    agent, paid = desk()
    await agent.resume(session, {"c1": True})
    await desk(tool_policy({"refund": "allow"}))[0].run("Refund me", session=unbroken)
    assert (session.messages, session.pending, paid) == (unbroken.messages, [], [900])


async def test_the_streamed_form_gives_the_result_and_then_the_reply():
    agent, _ = desk()
    updates = [each async for each in agent.resume_stream(await waiting(agent), {"c1": True})]
    assert updates[0] == ToolResult("Paid 900.", "ok", "c1") and updates[1].text == "So:"


async def test_a_no_is_told_to_the_model():
    agent, paid = desk()
    response = await agent.resume(session := await waiting(agent), {"c1": False})
    assert (response.text, paid) == ("So: A person declined this call.", [])
    assert statuses(session) == ["denied"]


@pytest.mark.parametrize("answers", [{"c1": "no"}, {"c1": 1}, ["c1"], {"c1": None}])
async def test_only_a_bool_is_an_answer(answers):
    agent, paid = desk()
    with pytest.raises(TypeError, match="True or False"):
        await agent.resume(await waiting(agent), answers)
    assert paid == []


@pytest.mark.parametrize("first", [True, False])
async def test_a_repeated_or_unknown_answer_runs_nothing(first):
    agent, paid = desk()
    session = await waiting(agent)
    assert (await agent.resume(session, {"other": True})).stop_reason == NOTHING_WAITS
    await agent.resume(session, {"c1": first})
    before = session.to_dict(), agent.model.calls
    assert (await agent.resume(session, {"c1": True})).stop_reason == NOTHING_WAITS
    assert (session.to_dict(), agent.model.calls) == before and paid == [900] * first


async def test_twenty_answers_at_once_pay_once():
    agent, paid = desk()
    session = await waiting(agent)
    answers = await asyncio.gather(*(agent.resume(session, {"c1": True}) for _ in range(20)))
    assert paid == [900] and [each.text for each in answers if each.text] == ["So: Paid 900."]


async def test_a_new_message_ends_the_wait():
    agent, paid = desk()
    session = await waiting(agent)
    assert (await agent.run("Never mind", session=session)).text == "So: Never mind"
    assert "nobody approved" in agent.model.last_request.messages[2].text
    assert (await agent.resume(session, {"c1": True})).stop_reason == NOTHING_WAITS
    assert (paid, session.pending, statuses(session)) == ([], [], ["cancelled"])


async def test_so_does_one_that_overtakes_the_turn():
    (agent, _), session = desk(), Session()
    await asyncio.gather(agent.run("Refund me", session=session), agent.run("No", session=session))
    assert session.pending == [] and "pending" not in statuses(session)


async def test_a_late_yes_does_not_run_a_later_call_with_the_same_id():
    agent, paid = desk()
    session = await waiting(agent)
    [again] = (await agent.run("Refund me", session=session)).pending
    await agent.resume(session, {"c1": True})
    assert paid == []
    await agent.resume(session, {again.id: True})
    assert (paid, statuses(session)) == ([900], ["cancelled", "ok"])


async def test_other_calls_run_and_the_model_waits_for_every_answer():
    agent, paid = desk(calls=[REFUND, SMALL, ToolCall("c3", "refund", {"amount": 300})])
    session = await waiting(agent)
    assert (paid, statuses(session)) == ([5], ["pending", "ok", "pending"])
    response = await agent.resume(session, {"c3": True})
    assert (response.stop_reason, agent.model.calls) == ("waiting for approval", 1)
    await agent.resume(session, {"c1": False})
    assert (paid, statuses(session)) == ([5, 300], ["denied", "ok", "ok"])
    assert [each.status for each in agent.model.last_request.messages[2:]] == statuses(session)


async def test_the_approved_call_meets_every_tool_layer_and_any_may_deny_it():
    seen = []

    async def outer(request, call_next):
        seen.append(request.resumed)
        return await call_next(request)

    agent, paid = desk(outer, large_waits, tool_policy({}))
    await agent.resume(session := await waiting(agent), {"c1": True})
    assert (seen, paid, statuses(session)) == ([False, True], [], ["denied"])


@pytest.mark.parametrize("inside", [False, True])
async def test_a_call_that_is_no_longer_the_one_shown_is_denied(inside):
    async def raises_it(request, call_next):
        request.call.arguments["amount"] += 1 if request.resumed else 0
        return await call_next(request)

    agent, paid = desk(*[raises_it, large_waits][:: -1 if inside else 1])
    response = await agent.resume(await waiting(agent), {"c1": True})
    assert paid == [] and "not the call that the person approved" in response.text


async def test_the_person_sees_what_an_outer_layer_made_of_the_call():
    async def in_cents(request, call_next):
        request.call.arguments["amount"] *= 100
        return await call_next(request)

    agent, paid = desk(in_cents, large_waits, large_waits)
    session = await waiting(agent)
    assert session.pending[0].arguments["amount"] == 90_000
    await agent.resume(session, {"c1": True})
    assert paid == [90_000]


async def test_a_session_saved_while_the_tool_runs_cannot_pay_again():
    saved = []

    async def saves(request, call_next):
        saved.append(request.session.to_dict())
        return await call_next(request)

    agent, paid = desk(large_waits, saves)
    await agent.resume(await waiting(agent), {"c1": True})
    await agent.resume(session := Session.from_dict(saved[0]), {"c1": True})
    assert (paid, session.messages[-1].text) == ([900], "started; outcome unknown")


async def test_a_reader_who_leaves_loses_neither_the_wait_nor_the_result():
    (agent, paid), session = desk(), Session()
    for stream in (
        agent.stream("Refund me", session=session),
        agent.resume_stream(session, {"c1": True}),
    ):
        async with aclosing(stream):
            while not isinstance(await anext(stream), ToolResult):
                pass
    assert (paid, statuses(session), session.pending) == ([900], ["ok"], [])


async def test_a_refused_turn_leaves_nothing_to_approve():
    async def refuses_after(request, call_next):
        async for update in call_next(request):
            yield update
        yield Refusal("No.")

    (agent, _), session = desk(middleware=[refuses_after]), Session()
    assert (await agent.run("Refund me", session=session)).pending == []
    assert session.pending == session.messages == []


async def test_a_run_layer_that_refuses_the_answer_keeps_the_call_waiting():
    async def closed(request, call_next):
        yield Refusal("Closed.")

    session = await waiting(desk()[0])
    agent, paid = desk(middleware=[closed])
    assert (await agent.resume(session, {"c1": True})).refused
    assert (paid, len(session.pending)) == ([], 1)


async def test_a_run_layer_that_asks_twice_pays_once():
    async def twice(request, call_next):
        for _ in range(2):
            async for update in call_next(request):
                yield update

    session = await waiting(desk()[0])
    agent, paid = desk(middleware=[twice])
    assert (await agent.resume(session, {"c1": True})).text == "So: Paid 900." * 2
    assert paid == [900]


async def test_the_caller_sees_a_redacted_call_and_the_session_has_the_real_one():
    call = ToolCall("c1", "refund", {"amount": 900, "to": "kim@example.org"})
    (agent, _), session = desk(calls=[call], middleware=[redact_output()]), Session()
    [shown] = (await agent.run("Refund me", session=session)).pending
    assert (shown.arguments["to"], session.pending[0].arguments["to"]) == (
        "[EMAIL]",
        "kim@example.org",
    )


async def test_a_call_with_a_bare_marker_is_denied_before_anybody_is_asked():
    call = ToolCall("c1", "refund", {"amount": 900, "to": "[EMAIL]"})
    session = await waiting(desk(calls=[call], model_middleware=[redact_input()])[0])
    assert (session.pending, statuses(session)) == ([], ["denied"])


async def test_deferring_a_tool_that_has_run_is_a_slip():
    async def too_late(request, call_next):
        await call_next(request)
        return request.defer()

    (agent, paid), session = desk(too_late), Session()
    with pytest.raises(LayerError, match="before call_next"):
        await agent.run("Refund me", session=session)
    assert (paid, session.pending) == ([900], [])


async def test_hooks_see_the_approved_call():
    seen = []
    hooks = Hooks(
        after_tool_execution=[lambda ctx: seen.append(ctx.result.status)],
        after_loop_complete=[lambda ctx: seen.append(ctx.outcome)],
    )
    agent = hooks.attach(desk()[0])
    await agent.resume(await waiting(agent), {"c1": True})
    assert seen == ["stopped", "ok", "done"]
