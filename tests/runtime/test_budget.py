import asyncio

import pytest

from callnext import Agent, Message, ModelError, Session, Text, ToolCall, Usage, name_of
from callnext.middleware import compact, fallback, retry, token_budget
from callnext.models import ScriptedModel
from callnext.testing import FakeNext, request_for, run_layer

LOOK = ToolCall("c1", "look", {})


def look():
    return "Nothing new."


def agent_with(tokens, model, outside=(), tool=look):
    return Agent(model, tools=[tool], model_middleware=[*outside, token_budget(tokens)])


async def test_a_request_that_is_too_dear_is_never_sent():
    model, session = FakeNext(), Session()
    response = await agent_with(100, model).run("word " * 100, session=session)
    assert response.stop_reason == "another model call would pass the budget of 100 tokens"
    assert (model.calls, response.usage.total_tokens, session.messages) == (0, 0, [])


async def test_a_model_that_reports_no_usage_still_runs_out():
    response = await agent_with(100, model := FakeNext(LOOK)).run("Look.")
    assert "budget" in response.stop_reason
    assert response.usage.estimated and 0 < response.usage.total_tokens <= 100
    assert model.calls < 4


@pytest.mark.parametrize("usage", [Usage(0, 0), Usage(-500, -500)])
async def test_a_count_that_cannot_be_true_does_not_keep_a_run_going(usage):
    response = await agent_with(300, FakeNext(LOOK, usage)).run("Look.")
    assert response.usage.estimated and "budget" in response.stop_reason


async def endless(request):
    while True:
        yield Text("word ")


@pytest.mark.parametrize("tokens", [100, 5000, 50_000])
async def test_an_endless_reply_is_ended_as_it_streams(tokens):
    response = await Agent(endless, model_middleware=[token_budget(tokens)]).run("Hi")
    assert response.stop_reason == f"spent the budget of {tokens:,} tokens"
    assert abs(response.usage.total_tokens - tokens) <= 2


async def test_a_cap_that_is_not_the_budgets_keeps_its_own_reason():
    agent = Agent(endless, model_middleware=[token_budget(5000)], max_reply_tokens=10)
    assert (await agent.run("Hi")).stop_reason == "the reply reached its limit of 10 tokens"


async def test_rejected_calls_leave_the_budget_to_the_backup():
    busy = FakeNext(ModelError("429", transient=True))
    outside = [fallback(FakeNext("Hello.")), retry(wait=0)]
    response = await agent_with(5000, busy, outside).run("word " * 1000)
    assert (response.text, response.stop_reason, busy.calls) == ("Hello.", None, 3)
    assert response.usage.total_tokens < 1400


async def test_running_totals_are_charged_once():
    model = ScriptedModel([LOOK, Usage(60, 1), Usage(60, 2)], ["Done.", Usage(70, 2)])
    response = await agent_with(180, model).run("Look.")
    assert (response.usage, response.stop_reason) == (Usage(130, 4), None)


async def test_it_learns_that_its_estimate_is_low():
    response = await agent_with(100_000, model := FakeNext(LOOK, Usage(30_000, 10))).run("Look.")
    assert (model.calls, response.usage.total_tokens) == (3, 90_030)


@pytest.mark.parametrize(
    ("tokens", "own_cap", "cap"),
    [(50, None, 45), (50, 20, 20), (50, 500, 45), (100_000, None, None), (9005, 16_000, 9000)],
)
def test_the_output_cap_is_what_is_left_if_a_provider_would_take_it(tokens, own_cap, cap):
    request = request_for("Hi", max_output_tokens=own_cap)
    run_layer(token_budget(tokens), request, model := FakeNext())
    assert model.requests[0].max_output_tokens == cap


def test_a_cap_too_small_for_a_provider_is_never_sent():
    assert run_layer(token_budget(20), "Hi", model := FakeNext()).stop_reason
    assert model.calls == 0


async def test_a_reply_cut_off_by_the_budget_says_so():
    response = await Agent(ScriptedModel("one " * 500), model_middleware=[token_budget(50)]).run(
        "Hi"
    )
    assert response.stop_reason == "spent the budget of 50 tokens"
    assert response.text.startswith("one one") and response.usage.total_tokens <= 50


async def test_no_tool_runs_once_the_budget_is_spent():
    ran = []

    def look():
        ran.append(1)

    response = await agent_with(500, FakeNext(LOOK, Usage(600, 5)), tool=look).run("Look.")
    assert response.stop_reason and not ran


async def test_calls_that_break_off_are_charged():
    async def insist(request, call_next):
        for _ in range(50):
            try:
                async for update in call_next(request):
                    yield update
                return
            except ModelError:
                pass

    response = await agent_with(200, model := FakeNext("Hel", ModelError("down")), [insist]).run(
        "Hi"
    )
    assert "budget" in response.stop_reason
    assert 1 < model.calls < 10


async def test_a_summary_is_paid_for_and_not_kept_if_the_budget_cut_it_off():
    history = [Message(role, "word " * 20) for role in ("user", "assistant") * 20]
    model, summariser, session = FakeNext(), FakeNext("Half a", Usage(600, 300)), Session(history)
    response = await agent_with(900, model, [compact(1000, summariser)]).run("Hi", session=session)
    assert (summariser.calls, model.calls) == (1, 0)
    assert "budget" in response.stop_reason
    assert "Half a" not in repr(session.state)


async def test_each_run_has_its_own_budget_and_leaves_a_session_that_can_go_on():
    agent, sessions = agent_with(300, ScriptedModel(LOOK)), [Session() for _ in range(50)]
    responses = await asyncio.gather(*(agent.run("Look.", session=each) for each in sessions))
    assert len({response.usage for response in responses}) == 1
    assert sessions[0].messages
    assert (await Agent(ScriptedModel("Yes.")).run("Go on", session=sessions[0])).text == "Yes."


@pytest.mark.parametrize("tokens", [0, -5, 1.5, "100", None, True])
def test_a_bad_budget_fails_when_the_layer_is_built(tokens):
    with pytest.raises(ValueError, match="whole number"):
        token_budget(tokens)


def test_it_has_its_public_name():
    assert name_of(token_budget(10)) == "token_budget"
