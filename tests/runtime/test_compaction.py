import asyncio
import copy
import re
from itertools import takewhile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from callnext import (
    Agent,
    Message,
    ModelError,
    Refusal,
    Request,
    Session,
    Stop,
    Stopped,
    Tool,
    ToolCall,
    estimate_tokens,
    name_of,
)
from callnext.middleware import compact, redact_input
from callnext.middleware._history import LONG_TASK, SHORTEST_SUMMARY
from callnext.middleware.compaction import Compactor
from callnext.models import ScriptedModel
from callnext.models.scripted import require_pairs
from callnext.testing import FakeNext, request_for


def chat(turns):
    messages = []
    for n in range(turns):
        messages.append(Message("user", f"question-{n} " + "about a trip " * 4))
        messages.append(Message("assistant", f"answer-{n} " + "about a trip " * 4))
    return messages


def exchange(name, calls):
    made = tuple(ToolCall(f"{name}-{n}", "look_up", {"n": n}) for n in range(calls))
    results = [Message("tool", f"result-{call.id} " * 4, tool_call_id=call.id) for call in made]
    return [Message("assistant", "", made), *results]


def text_of(*requests):
    return " ".join(message.text for request in requests for message in request.messages)


def size(request):
    return estimate_tokens(request.messages, request.tools)


def agent_with(summariser, model=None, limit=300, inside=(), **options):
    layers = [compact(limit, summariser), *inside]
    return Agent(model or FakeNext(), model_middleware=layers, **options)


async def test_a_request_that_fits_is_passed_on_as_it_is():
    request, summariser = request_for("Hello", messages=chat(2)), FakeNext()
    assert await Compactor(size(request), summariser).shrink(request, summariser) is request
    assert summariser.calls == 0


async def test_the_oldest_exchanges_go_and_the_session_keeps_them():
    model, session = FakeNext(), Session(chat(20))
    await agent_with(None, model, instructions="Be brief.").run("And now?", session=session)
    sent = model.requests[0]
    assert 250 < size(sent) <= 300
    assert sent.messages[:2] == (Message("system", "Be brief."), chat(1)[0])
    assert "removed" in sent.messages[2].text
    assert list(sent.messages[-5:-1]) == chat(20)[-4:]
    assert sent.text == "And now?"
    assert session.messages[:-2] == chat(20)


async def test_tool_schemas_count_towards_the_size():
    model, tool = FakeNext(), Tool(lambda: "", "wordy", "word " * 545)
    assert 700 <= estimate_tokens([], [tool]) < 720
    assert estimate_tokens(chat(10)) == pytest.approx(400, abs=10)
    await agent_with(None, model, 1000, tools=[tool]).run("Hi", session=Session(chat(10)))
    assert size(model.requests[0]) <= 1000


@pytest.mark.parametrize("summariser", [None, ScriptedModel("In short.")])
async def test_four_calls_stay_with_their_results_at_every_limit(summariser):
    history = [*chat(1), Message("user", "Look."), *exchange("a", 4), Message("assistant", "Done")]
    for limit in range(1, estimate_tokens(history) + 20):
        agent = agent_with(summariser, ScriptedModel("Fine."), limit)
        assert (await agent.run("Next", session=Session(list(history)))).text == "Fine."


@settings(max_examples=150)
@example([(1, [], False), (2, [], False), (2, [1], False), (1, [], False)], False, 1, False)
@given(
    turns=st.lists(
        st.tuples(st.integers(1, 2), st.lists(st.integers(1, 3), max_size=3), st.booleans()),
        min_size=1,
        max_size=6,
    ),
    greeting=st.booleans(),
    limit=st.integers(1, 500),
    summarise=st.booleans(),
)
def test_any_history_stays_valid_and_keeps_what_matters(turns, greeting, limit, summarise):
    messages = [Message("system", "Rules."), *[Message("assistant", "Welcome.")] * greeting]
    for n, (sent, replies, answered) in enumerate(turns):
        messages += [Message("user", f"question-{n}-{part}") for part in range(sent)]
        for m, calls in enumerate(replies):
            messages += exchange(f"{n}.{m}", calls)
        if answered and n < len(turns) - 1:
            messages += [Message("assistant", f"answer-{n}"), Message("system", f"Rule {n}.")]
    request, summariser = Request(tuple(messages)), FakeNext("In short.")

    def shrunk(limit):
        return asyncio.run(
            Compactor(limit, summariser if summarise else None).shrink(request, summariser)
        )

    short = shrunk(limit)
    for each in [short, *summariser.requests]:
        require_pairs(each.messages)
    assert short.text == request.text
    assert short.messages[-1] == messages[-1]
    task = list(takewhile(lambda each: each.role == "user", messages[1 + greeting :]))
    is_long = estimate_tokens(task) > SHORTEST_SUMMARY  # then it may give way to later turns
    assert task[0] in short.messages or (is_long and LONG_TASK in short.messages)
    assert all(message in short.messages for message in messages if message.role == "system")
    if summarise and "In short." in text_of(short):
        assert all(message.text in text_of(short, *summariser.requests) for message in messages)
    assert size(short) <= max(limit, size(shrunk(1)))


async def test_one_long_turn_is_compacted_between_its_tool_calls():
    def look_up(n: int):
        return "a long page " * 20

    calls = [ToolCall(f"c{n}", "look_up", {"n": n}) for n in range(12)]
    model = ScriptedModel(*calls, "Done.")
    response = await agent_with(FakeNext("So far."), model, tools=[look_up]).run("Read them all.")
    sent = model.last_request
    assert (response.text, sent.text) == ("Done.", "Read them all.")
    assert size(sent) <= 300
    assert [message.role for message in sent.messages[:3]] == ["user", "assistant", "tool"]


async def test_the_summary_reaches_the_model_and_never_the_user():
    model, summariser, session = FakeNext("Hi."), FakeNext("INTERNAL"), Session(chat(10))
    response = await agent_with(summariser, model, tools=[chat]).run("Hello", session=session)
    assert "INTERNAL" in text_of(*model.requests)
    assert "INTERNAL" not in repr(response.updates) + repr(session.messages)
    assert all(request.tools == () for request in summariser.requests)
    assert response.usage.input_tokens == sum(map(size, model.requests + summariser.requests))


async def test_each_stretch_is_summarised_once_though_the_agent_is_rebuilt():
    model, summariser, session = FakeNext("Fine."), FakeNext("In short."), Session()
    for n in range(60):
        agent = agent_with(summariser, model, instructions=f"It is minute {n}.")
        await agent.run(f"question-{n} about a trip", session=session)
    seen = re.findall(r"question-[1-9]\d*", text_of(*summariser.requests))
    assert len(seen) == len(set(seen)) > 30
    assert summariser.calls < 10
    assert all("In short." in text_of(request) for request in summariser.requests[1:])
    assert max(map(size, model.requests)) <= 300
    assert copy.deepcopy(session).state == session.state


async def test_a_very_long_history_is_summarised_in_pieces_that_fit():
    summariser = FakeNext("In short. " * 25)
    await agent_with(summariser).run("Hello", session=Session(chat(100)))
    assert summariser.calls > 10
    assert max(map(size, summariser.requests)) <= 300


@pytest.mark.parametrize("order", [1, -1])
async def test_a_summariser_never_sees_what_a_redactor_removes(order):
    call = ToolCall("c", "pay", {"card": 4111111111111111, "to": "line\nkim@example.org"})
    private = [
        Message("user", "I am kim@example.org"),
        Message("assistant", "", (call,)),
        Message("tool", "Paid.\n4111 1111 1111 1111", tool_call_id="c"),
    ]
    summariser, session = FakeNext("In short."), Session([*private, *chat(1), *private, *chat(8)])
    agent = Agent(FakeNext(), model_middleware=[compact(300, summariser), redact_input()][::order])
    await agent.run("Hello", session=session)
    seen = repr([request.messages for request in summariser.requests])
    assert "Paid." in seen and "kim@" not in seen and "4111" not in seen
    calls = summariser.calls
    await agent.run("Hello", session=session)
    assert summariser.calls == calls


async def slowly(request, call_next):
    await asyncio.sleep(0)
    async for update in call_next(request):
        yield update


async def test_overlapping_runs_share_a_summary_and_sessions_do_not():
    summariser, model = ScriptedModel(lambda request: request.messages[1].text[:9]), FakeNext()
    agent = agent_with(summariser, model, inside=[slowly])
    sessions = {name: Session([Message("user", f"I am {name}."), *chat(7)[1:]]) for name in "AB"}
    for session in sessions.values():
        session.messages += chat(1)
    await asyncio.gather(*(agent.run(name, session=sessions[name]) for name in "AB" * 20))
    alone = ScriptedModel("I am A.")
    await agent_with(alone).run("A", session=Session(sessions["A"].messages[:16]))
    assert summariser.calls == 2 * alone.calls > 0
    assert all(f"I am {request.text}." in request.messages[1].text for request in model.requests)


async def test_a_run_cancelled_while_summarising_does_not_hold_up_the_next():
    started, session = asyncio.Event(), Session(chat(10))

    async def stuck(request):
        started.set()
        yield await asyncio.Future()

    first = asyncio.create_task(agent_with(stuck).run("One", session=session))
    await started.wait()
    second = asyncio.create_task(agent_with(FakeNext("In short.")).run("Two", session=session))
    await asyncio.sleep(0)
    first.cancel()
    assert (await asyncio.wait_for(second, 5)).text == "OK"


async def test_a_summary_is_not_used_once_its_messages_have_changed():
    model, session = FakeNext(), Session(chat(10))
    await agent_with(FakeNext("Stale."), model).run("Hello", session=session)
    session.messages[1] = Message("assistant", "Something else.")
    await agent_with(FakeNext("Fresh."), model).run("Hello", session=session)
    assert "Stale." not in text_of(model.requests[1]) + repr(session.state)


@pytest.mark.parametrize(
    "failure",
    [
        ["Half a", ModelError("429 for kim@example.org", transient=True)],
        [TimeoutError()],
        ["Half a", Refusal("No.")],
        ["Half a", Stopped("filtered")],
        [" \n"],
    ],
)
async def test_a_failed_summary_keeps_the_limit_and_is_tried_again(failure, caplog):
    model, session = FakeNext(), Session(chat(10))
    response = await agent_with(FakeNext(*failure), model).run("Hello", session=session)
    assert (response.text, response.stop_reason) == ("OK", None)
    assert size(model.requests[0]) <= 300 and "answer-9" in text_of(model.requests[0])
    assert "Half a" not in text_of(model.requests[0])
    assert session.messages[:-2] == chat(10)
    assert "kim@" not in caplog.text
    await agent_with(FakeNext("In short."), model).run("Again", session=session)
    assert size(model.requests[1]) <= 300 and "In short." in text_of(model.requests[1])


async def test_a_guard_that_stops_or_fails_on_the_summary_ends_the_run():
    def guard(error):
        def layer(request, call_next):
            if request.model is not model:
                raise error
            return call_next(request)

        return agent_with(FakeNext(), model, inside=[layer])

    model = FakeNext()
    assert (await guard(Stop("no")).run("Hi", session=Session(chat(10)))).stop_reason == "no"
    with pytest.raises(KeyError):
        await guard(KeyError()).run("Hi", session=Session(chat(10)))
    assert model.calls == 0


async def test_two_compactors_in_one_stack_do_not_wait_for_each_other():
    history = [*chat(1), Message("user", "long " * 400), Message("assistant", "Read."), *chat(1)]
    agent = agent_with(FakeNext("Outer."), inside=[compact(300, FakeNext("Inner."))])
    assert (await asyncio.wait_for(agent.run("Hi", session=Session(history)), 5)).text == "OK"


@pytest.mark.parametrize("arguments", [(0,), (-1,), ("8000",), (True,), (9, "gpt"), (9, FakeNext)])
def test_bad_settings_fail_when_the_layer_is_built(arguments):
    with pytest.raises((TypeError, ValueError), match=r"max_tokens|summariser"):
        compact(*arguments)


def test_it_has_its_public_name():
    assert name_of(compact(10)) == "compact"


async def test_a_summary_that_its_cap_cut_off_is_not_used():
    model, session = FakeNext(), Session(chat(10))
    summariser = ScriptedModel("We agreed on a refund of 12" + "0" * 400)
    response = await agent_with(summariser, model).run("Hello", session=session)
    assert response.stop_reason is None and summariser.calls == 1
    assert "refund" not in text_of(*model.requests) + repr(session.state)


async def test_the_reasoning_before_a_summary_is_left_out():
    model = FakeNext()
    await agent_with(FakeNext("<think>Hmm.</think>In short."), model).run(
        "Hello", session=Session(chat(10))
    )
    assert "In short." in text_of(*model.requests) and "Hmm" not in text_of(*model.requests)


async def test_a_summariser_that_fails_later_leaves_its_earlier_summary():
    model, session = FakeNext(), Session(chat(40))
    summariser = ScriptedModel("In short.", ModelError("down"))
    await agent_with(summariser, model).run("Hello", session=session)
    assert size(model.requests[0]) <= 300
    assert "In short." in text_of(*model.requests) and "answer-39" in text_of(*model.requests)


@pytest.mark.parametrize("summariser", [None, FakeNext("In short."), FakeNext(ModelError("down"))])
@pytest.mark.parametrize("words", [900, 1500, 1590, 20_000])
async def test_a_long_first_message_does_not_push_out_the_latest_turns(summariser, words):
    model = FakeNext()
    history = [Message("user", "word " * words), Message("assistant", "Read."), *chat(60)]
    await agent_with(summariser, model, 2000).run("Hello", session=Session(history[:]))
    [sent] = model.requests
    assert size(sent) <= 2000 and sent.messages[0].role == "user" and sent.text == "Hello"
    assert list(sent.messages[-11:-1]) == history[-10:]
