import asyncio
from contextlib import aclosing

import pytest

from callnext import (
    Agent,
    ModelError,
    Refusal,
    Request,
    Session,
    Stop,
    Text,
    ToolCall,
    collect,
    compose,
    name_of,
)
from callnext.clock import now, run_on_fake_clock
from callnext.middleware import fallback, retry, timeout
from callnext.models import ScriptedModel
from callnext.testing import FakeNext, request_for
from callnext.usage import metered
from runtime.models import stand_in

CHARGE = ToolCall("c1", "charge", {})


def busy(retry_after=None):
    return ModelError("busy", transient=True, retry_after=retry_after)


def run(model, *layers, **options):
    return run_on_fake_clock(Agent(model, model_middleware=layers, **options).run("Hi"))


async def hang(request):
    await asyncio.Event().wait()
    yield Text("never")


def times_of_attempts(layer, error):
    times = []

    def fail(request):
        times.append(now())
        return error

    with pytest.raises(ModelError) as caught:
        run(ScriptedModel(fail), layer)
    assert caught.value is error
    return times


@pytest.fixture(params=["retry", "fallback"])
def recover(request):
    """Either layer, set up so that a second try goes to the same model."""
    return lambda model: retry() if request.param == "retry" else fallback(model)


@pytest.mark.parametrize("error", [busy(), TimeoutError(), ConnectionResetError()])
def test_a_failure_that_can_pass_gets_another_try(recover, error):
    model = ScriptedModel(error, "Hello.")
    assert (run(model, recover(model)).text, model.calls) == ("Hello.", 2)


@pytest.mark.parametrize("error", [ModelError("out of credit"), KeyError(), PermissionError()])
def test_any_other_failure_is_raised_at_once(recover, error):
    model = ScriptedModel(error, "Hello.")
    with pytest.raises(type(error)):
        run(model, recover(model))
    assert model.calls == 1


@pytest.mark.parametrize("output", [Text("The to"), Refusal("No."), CHARGE])
def test_nothing_is_tried_again_after_output(recover, output):
    model = ScriptedModel([output, busy()], "The total is 9")
    with pytest.raises(ModelError):
        run(model, recover(model))
    assert model.calls == 1


def test_an_empty_chunk_is_not_output(recover):
    model = ScriptedModel([Text(""), busy()], "Hello.")
    assert run(model, recover(model)).text == "Hello."


def test_text_that_a_layer_inside_held_back_is_not_repeated(recover):
    async def buffer(request, call_next):
        for update in [update async for update in call_next(request)]:
            yield update

    model = ScriptedModel(["The to", busy()], "The total is 9")
    assert run(model, recover(model), buffer).text == "The total is 9"


def test_refusals_and_stops_go_straight_through(recover):
    model = ScriptedModel(Refusal("No."), Stop("enough"), "Hello.")
    assert run(model, recover(model)).refused
    assert (run(model, recover(model)).stop_reason, model.calls) == ("enough", 2)


def test_a_guard_that_stops_is_asked_once(recover):
    def guard(request, call_next):
        asked.append(request)
        raise Stop("needs approval")

    asked, model = [], FakeNext()
    assert run(model, recover(model), guard).stop_reason == "needs approval"
    assert (len(asked), model.calls) == (1, 0)


async def raises_timeout(request):
    raise TimeoutError


async def runs_out_of_its_own_time(request):
    async with asyncio.timeout(1):
        await asyncio.sleep(2)


async def outlasts_the_timeout_layer(request):
    await asyncio.sleep(100)


async def asks_a_busy_model(request):
    await collect(FakeNext(busy())(request))


async def asks_a_busy_agent(request):
    await Agent(FakeNext(busy()), model_middleware=[retry()]).run("?", session=request.session)


async def asks_a_busy_model_at_the_runs_cost(request):
    await collect(metered(Request((), model=FakeNext(busy()), run=request.run)))


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize(
    "check",
    [
        raises_timeout,
        runs_out_of_its_own_time,
        outlasts_the_timeout_layer,
        asks_a_busy_model,
        asks_a_busy_agent,
        asks_a_busy_model_at_the_runs_cost,
    ],
)
def test_a_guard_that_fails_is_not_retried_into_a_pass(recover, check, when):
    async def guard(request, call_next):
        held = [update async for update in call_next(request)] if when == "after" else []
        if checks:
            await checks.pop()(request)
        for update in held:
            yield update

    checks, model = [check], FakeNext()
    with pytest.raises((TimeoutError, ModelError)):
        run(model, recover(model), timeout(10), guard)
    assert model.calls == (when == "after")


def test_a_model_that_a_layer_inside_chose_is_retried():
    chosen = ScriptedModel(busy(), "Hello.")
    response = run(FakeNext(), retry(), lambda request, go: go(request.replace(model=chosen)))
    assert response.text == "Hello."


def test_with_no_agent_next_stands_for_the_model_unless_a_guard_is_between():
    async def guard(request, call_next):
        asked.append(request)
        await runs_out_of_its_own_time(request)
        yield Text("never")

    asked, call_next = [], FakeNext(busy())
    stack = [fallback(FakeNext()), retry(), timeout(5)]
    assert run_on_fake_clock(collect(compose(stack, call_next)(request_for("Hi")))).text == "OK"
    with pytest.raises(TimeoutError):
        run_on_fake_clock(collect(compose([*stack, guard], call_next)(request_for("Hi"))))
    assert (call_next.calls, len(asked)) == (3, 1)


@pytest.mark.parametrize("error", [None, TimeoutError()])
def test_a_tool_runs_once_whatever_fails(error):
    def charge():
        charges.append(1)
        if error:
            raise error

    charges, model = [], ScriptedModel(CHARGE, busy(), "Done.")
    assert run(model, retry(), tools=[charge]).text == "Done."
    assert charges == [1]
    assert ("unknown" in model.last_request.messages[-1].text) == bool(error)


def test_on_the_run_seam_a_run_that_used_a_tool_is_not_repeated(recover):
    async def answer_only(request, call_next):
        yield Text((await collect(call_next(request))).text)

    def charge():
        charges.append(1)

    charges, model = [], ScriptedModel(CHARGE, busy(), CHARGE, "Done.")
    with pytest.raises(ModelError):
        run(model, middleware=[recover(model), answer_only], tools=[charge])
    assert charges == [1]


def test_the_pause_doubles_up_to_the_cap():
    assert times_of_attempts(retry(6, wait=1, max_wait=5, jitter=0), busy()) == [0, 1, 3, 7, 12, 17]


def test_jitter_spreads_the_pauses():
    pauses = {times_of_attempts(retry(2), busy())[1] for _ in range(10)}
    assert len(pauses) > 1 and all(0.375 <= pause <= 0.5 for pause in pauses)


@pytest.mark.parametrize(
    "asked, times",
    [
        (7, [0, 7, 14]),
        (30, [0, 30, 60]),
        (200_000, [0]),
        (float("inf"), [0]),
        (-1, [0, 0.5, 1.5]),
        (float("nan"), [0, 0.5, 1.5]),
    ],
)
def test_retry_after_is_obeyed_up_to_the_cap(asked, times):
    assert times_of_attempts(retry(jitter=0), busy(asked)) == times


@pytest.mark.parametrize(
    "answer, requests",
    [
        (stand_in.error(429, "rate_limit_exceeded"), 3),  # the client adds no retries of its own
        (stand_in.error(429, "insufficient_quota"), 1),
        (stand_in.error(429, Retry_After="200000"), 1),
        (stand_in.stream(stand_in.chunk("The to"), then="drop"), 1),
    ],
)
async def test_how_many_requests_a_server_sees(answer, requests):
    server = stand_in.StandIn()
    try:
        with pytest.raises(ModelError):
            await Agent(server.model(answer), model_middleware=[retry(3, wait=0)]).run("Hi")
    finally:
        server.stop()
    assert len(server.bodies) == requests


def test_cancelling_during_a_pause_ends_the_run():
    async def cancel():
        task = asyncio.create_task(Agent(model, model_middleware=[retry(wait=10)]).run("Hi"))
        await asyncio.sleep(1)
        task.cancel()
        await asyncio.wait([task])
        return task.cancelled(), now()

    model = FakeNext(busy())
    assert (run_on_fake_clock(cancel()), model.calls) == ((True, 1), 1)


async def test_a_reader_that_leaves_closes_the_model(recover):
    model = FakeNext("a", "b")
    async with aclosing(Agent(model, model_middleware=[recover(model)]).stream("Hi")) as updates:
        await anext(updates)
    assert (model.calls, model.closed) == (1, 1)


def test_the_backup_is_asked_through_the_layers_inside():
    def redact(request, call_next):
        return call_next(request.replace(text="[hidden]"))

    backup = FakeNext("Hello.")
    assert run(FakeNext(busy()), fallback(backup), redact).text == "Hello."
    assert [request.text for request in backup.requests] == ["[hidden]"]


def test_the_last_backup_has_the_last_word():
    second, third = FakeNext(busy()), FakeNext(ModelError("third"))
    with pytest.raises(ModelError, match="third"):
        run(FakeNext(busy()), fallback(third), fallback(second))
    assert (second.calls, third.calls) == (1, 1)


def test_the_whole_stack_outlasts_a_dead_model_and_a_busy_backup():
    async def ask():
        return (await agent.run("Hi", session=session)).text, now()

    session, backup = Session(), ScriptedModel(busy(), "Hello.")
    agent = Agent(hang, model_middleware=[fallback(backup), retry(jitter=0), timeout(10)])
    assert run_on_fake_clock(ask()) == ("Hello.", 3 * 10 + 0.5 + 1 + 0.5)
    assert [message.text for message in session.messages] == ["Hi", "Hello."]


def test_overlapping_runs_share_no_attempts_and_no_model():
    def fails_as_often_as_asked(request):
        return busy() if request.run.model_calls <= int(request.text) else "first"

    async def crowd():
        return await asyncio.gather(*(agent.run(str(n % 4)) for n in range(1000)))

    layers = [fallback(FakeNext("backup")), retry()]
    agent = Agent(ScriptedModel(fails_as_often_as_asked), model_middleware=layers)
    answers = [response.text for response in run_on_fake_clock(crowd())]
    assert answers == ["first", "first", "first", "backup"] * 250


@pytest.mark.parametrize(
    "options",
    [{"attempts": 0}, {"attempts": 2.5}, {"wait": -1}, {"wait": 60}, {"jitter": 2}],
)
def test_bad_settings_are_refused_when_built(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        retry(**options)


@pytest.mark.parametrize("model", ["gpt-4o-mini", ScriptedModel])
def test_a_fallback_needs_a_model(model):
    with pytest.raises(TypeError, match="fallback must be a model"):
        fallback(model)


def test_they_go_by_their_public_names():
    assert (name_of(retry()), name_of(fallback(FakeNext()))) == ("retry", "fallback")


@pytest.mark.parametrize("name", ["timeout", "retry", "guard"])
@pytest.mark.parametrize("with_agent", [True, False])
def test_a_guard_fails_closed_whatever_it_is_called(name, with_agent):
    async def guard(request, call_next):
        asked.append(request)
        if len(asked) == 1:
            raise TimeoutError
        async for update in call_next(request):
            yield update

    asked, model, guard.__name__ = [], FakeNext(), name
    with pytest.raises(TimeoutError):
        if with_agent:
            run(model, retry(), guard)
        else:
            run_on_fake_clock(collect(compose([retry(), guard], model)(request_for("Hi"))))
    assert (len(asked), model.calls) == (1, 0)


def test_an_account_with_no_credit_turns_to_the_backup_and_is_not_asked_again():
    broke = FakeNext(ModelError("no credit", no_credit=True))
    assert run(broke, fallback(FakeNext("Hello.")), retry()).text == "Hello."
    assert broke.calls == 1


def test_when_says_which_of_the_models_failures_turn_to_the_backup():
    async def guard(request, call_next):
        raise KeyError("the guard's")
        yield

    layer = fallback(FakeNext("Hello."), when=lambda error: isinstance(error, KeyError))
    assert run(FakeNext(KeyError()), layer).text == "Hello."
    with pytest.raises(ModelError):
        run(FakeNext(busy()), layer)
    with pytest.raises(KeyError, match="the guard's"):
        run(FakeNext(), layer, guard)
    with pytest.raises(TypeError, match="`when` is a function"):
        fallback(FakeNext(), when=ModelError)
