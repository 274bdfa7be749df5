import asyncio
import json
import logging
from contextlib import suppress
from unittest import TestCase

from desk_store import Busy, Store

from callnext import Agent, ModelError, Refusal, Stopped, ToolCall, Usage
from callnext.middleware import require_approval
from callnext.models import ScriptedModel
from callnext.testing import FakeNext
from callnext_tutor.checking.hidden import slips_uncovered

KEY = ("kim", "trip")


def event(kind, text=""):
    return f"event: {kind}\ndata: {json.dumps(text)}\n\n"


def call(work, agent, store, text, key=KEY):
    events = work.chat(agent, store, *key, text)
    if asyncio.iscoroutine(events):
        events.close()
    assert hasattr(events, "__aiter__"), (
        "`chat` gave no stream. It must be an `async def` that yields its events."
    )
    return events


def send(work, agent, store, text, key=KEY):
    async def read():
        return [each async for each in call(work, agent, store, text, key)]

    return asyncio.run(read())


def saved(store, key=KEY):
    return [each.text for each in store.read(key).messages]


def is_locked(store):
    with suppress(Busy), store.open(KEY):
        return False
    return True


async def refund():
    return "Refunded."


def test_sends_events(work):
    """The customer gets her events, and then done"""
    for update, expected in (
        ("At 9.", event("text", "At 9.")),
        (Refusal("No."), event("refusal", "No.")),
        (Stopped("too long"), event("stopped", "too long")),
    ):
        agent = Agent(FakeNext(update, Usage(5, 5)))
        with slips_uncovered(work):
            got = send(work, agent, Store(":memory:"), "When?")
            assert got == [expected, event("done")], (
                f'Sent "When?", and got {got}. Expected {[expected, event("done")]}. '
                "Yield each event that is not empty, and then the done event."
            )


def test_remembers(work):
    """The conversation is saved, and goes on in the next request"""
    store, agent = Store(":memory:"), Agent(FakeNext("Noted."))
    for text in ("One bag.", "No meal."):
        send(work, agent, store, text)
    assert saved(store) == ["One bag.", "Noted.", "No meal.", "Noted."], (
        f'Kim sent "One bag." and then "No meal.". The session {KEY} holds {saved(store)}. '
        "Expected both turns. Open it with `with store.open((customer, name)) as session:`, "
        "and pass `session=session` to agent.stream."
    )


def test_keeps_customers_apart(work):
    """Each customer has her own conversations, and the guards know who she is"""
    store, seen = Store(":memory:"), []

    def script(request):
        seen.append(request.session.state.get("customer"))
        return "Noted."

    for key in (KEY, ("omar", "trip"), ("omar", "hotel")):
        text = f"I am {key[0]}, about my {key[1]}."
        send(work, Agent(ScriptedModel(script)), store, text, key)
        assert saved(store, key) == [text, "Noted."], (
            f'Sent "{text}". The session {key} holds {saved(store, key)}. '
            "Expected only that turn. The key needs both the customer and the name."
        )
        assert seen[-1] == key[0], (
            f'Sent "{text}". During the run, session.state had the customer {seen[-1]!r}. '
            f'Expected {key[0]!r}. Set session.state["customer"] before the run starts.'
        )


def test_streams(work):
    """Each event goes out as it arrives"""
    model = FakeNext("You ", "fly ", "at 9.")

    async def written_at_each_event():
        events = call(work, Agent(model), Store(":memory:"), "When?")
        return [model.sent async for _ in events]

    assert asyncio.run(written_at_each_event())[:3] == [1, 2, 3], (
        'Sent "When?". The model had gone on writing before Kim got its earlier words. '
        "Yield inside the loop over agent.stream, and do not collect the reply."
    )


def test_done_means_saved(work):
    """When done goes out, the session is saved and unlocked"""
    store = Store(":memory:")

    async def read():
        async for each in call(work, Agent(FakeNext()), store, "When?"):
            assert each != event("done") or not is_locked(store), (
                'Sent "When?". The done event went out while the session was still locked, and '
                "not yet saved. Yield it after the `with` block."
            )

    asyncio.run(read())


def test_one_request_at_a_time(work):
    """A second request on one session is told that it is busy"""
    store, model = Store(":memory:"), FakeNext()
    with store.open(KEY):
        try:
            got = send(work, Agent(model), store, "No meal.")
        except Busy:
            got = "the exception Busy"
    assert got == [event("busy")] and not model.calls, (
        f'Sent "No meal." while another request had the session, and got {got}. Expected only '
        "the busy event. Put the `with` inside a `try`, and catch Busy before Exception."
    )


def test_a_refund_keeps_waiting(work):
    """A new message does not cancel a refund that waits"""
    store = Store(":memory:")
    model = ScriptedModel(ToolCall("c1", "refund", {}), "No news.")
    guards = [require_approval(later=True)]
    agent = Agent(model, tools=[refund], tool_middleware=guards)
    got = send(work, agent, store, "Refund my trip.")
    assert got == [event("stopped", "waiting for approval"), event("done")], (
        f'Sent "Refund my trip.", which must wait for staff, and got {got}. Expected the stopped '
        "event and then done. Look at session.pending before the run, and not after it."
    )
    got = send(work, agent, store, "Any news?")
    assert got == [event("busy")] and store.read(KEY).pending, (
        f'A refund was waiting, and Kim sent "Any news?". She got {got}. Expected only the busy '
        "event, with the refund still waiting. Look at session.pending before you run the agent."
    )


def test_errors_stay_inside(work):
    """An exception goes to the log, and the customer gets the error event"""
    for error in (ModelError("Bad key hunter2."), OSError("Bad key hunter2.")):
        agent = Agent(FakeNext("You fly ", error))
        with TestCase().assertLogs() as log:
            logging.info("The check begins.")
            try:
                got = send(work, agent, Store(":memory:"), "When?")
            except type(error):
                got = "the exception itself"
        assert got == [event("text", "You fly "), event("error")], (
            f'Sent "When?". The model wrote "You fly " and raised {error!r}. Kim got {got}. '
            'Expected her text, and then only event("error"). Catch Exception, and send none of its words.'
        )
        assert "hunter2" in str(log.output), (
            f'Sent "When?". The model raised {error!r}, and that is not in the log. '
            'Call logging.exception("A turn failed.") in the `except` block.'
        )


def test_a_reader_who_leaves(work):
    """If the customer leaves, the turn so far is saved"""
    store, agent = Store(":memory:"), Agent(FakeNext("You fly ", "at 9."))

    async def leave():
        events = call(work, agent, store, "When?")
        await anext(events)
        try:
            await events.aclose()
        except RuntimeError:
            raise AssertionError(
                'Kim sent "When?" and left, and `chat` went on yielding. Do not yield in a '
                "`finally`, and catch Exception, not BaseException."
            ) from None
        return saved(store)

    got = asyncio.run(leave())
    assert got == ["When?", "You fly "], (
        f'Kim sent "When?", read "You fly " and left. The saved session holds {got}. '
        "Close the run with `aclosing`, inside the store's `with` block."
    )
