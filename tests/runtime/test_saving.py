"""A session as JSON."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callnext import Agent, Message, Session, SessionError, ToolCall
from callnext.middleware import compact, redact_input
from callnext.models import ScriptedModel
from callnext.testing import FakeNext

FORMAT_1 = Path(__file__).with_name("session_format_1.json")


def reopened(session):
    return Session.from_dict(json.loads(json.dumps(session.to_dict(), allow_nan=False)))


def sample():
    return json.loads(FORMAT_1.read_text(encoding="utf-8"))


async def test_format_1_opens_whole_and_its_call_can_be_approved():
    def refund(amount: int):
        return f"Paid {amount}."

    session = Session.from_dict(sample())
    assert session.to_dict() == sample()
    model = ScriptedModel(lambda request: request.messages[-1].text)
    response = await Agent(model, tools=[refund]).resume(session, {"c2": True})
    assert response.text == "Paid 900."


TEXT = st.text(st.characters(exclude_categories=["Cs"]), max_size=5) | st.just("a\ud83d")
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
OBJECTS = st.dictionaries(TEXT, VALUES, max_size=2)
CALLS = st.builds(ToolCall, TEXT, TEXT, OBJECTS, st.none() | TEXT, OBJECTS)
MESSAGES = st.builds(Message, st.just("assistant"), TEXT, st.tuples(CALLS) | st.just(()))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(MESSAGES, max_size=3), OBJECTS)
def test_whatever_was_said_comes_back(messages, state):
    session = reopened(Session(messages, state))
    assert (session.messages, session.state) == (messages, state)


def test_a_number_that_json_lacks_does_not_cost_the_session():
    call = ToolCall("c", "refund", json.loads('{"amount": 1e999}'))
    [message] = reopened(Session([Message("assistant", "", (call,))])).messages
    assert message.tool_calls[0].arguments == {"amount": "Infinity"}


@pytest.mark.parametrize(
    ("state", "said"),
    [
        ({"seen": {"a"}}, r"session.state\['seen'\] holds a set"),
        ({"bans": [{7: True}]}, r"session.state\['bans'\] holds a key that is not a str"),
        ({"spent": float("nan")}, "finite"),
    ],
)
def test_state_that_json_would_change_is_named(state, said):
    with pytest.raises(SessionError, match=said):
        Session(state=state).to_dict()


def test_the_dict_and_the_session_share_nothing():
    data = sample()
    session = Session.from_dict(data)
    session.state["bookings"].append("X")
    session.to_dict()["state"]["bookings"].clear()
    assert data == sample() and session.state["bookings"] == ["AB12", "X"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda data: json.dumps(data), "json.loads"),
        (lambda data: {}, "no format number"),
        (lambda data: data | {"format": 2, "new": 1}, "newer callnext"),
        (lambda data: data | {"messages": [{"role": "kim@example.org"}]}, "messages.0.role"),
        (lambda data: data | {"messages": [{"role": "user", "txt": "Hi"}]}, "messages.0.txt"),
        (lambda data: data | {"messages": data["messages"][:2]}, "no message waits"),
        (lambda data: data | {"pending": data["pending"] * 2}, "pending.1"),
        (lambda data: data | {"messages": [{"role": "user"}]}, "messages.0.text"),
        (lambda data: data | {"state": []}, "damaged at state"),
        (lambda data: {"format": 1}, "damaged at messages"),
    ],
)
def test_a_damaged_or_newer_session_says_so_and_quotes_nothing(change, said):
    with pytest.raises(SessionError, match=said) as raised:
        Session.from_dict(change(sample()))
    assert "kim@" not in str(raised.value)


async def test_built_ins_remember_through_a_restart():
    summariser, model, session = FakeNext("In short."), FakeNext("Fine."), Session()
    layers = [compact(300, summariser), redact_input(restore=["send_mail"])]
    for n in range(60):
        agent = Agent(model, model_middleware=layers)
        await agent.run(f"Question {n} from kim@example.org", session=session)
        session = reopened(session)
    assert 0 < summariser.calls < 12
    assert model.requests[-1].text == "Question 59 from [EMAIL_1]"
