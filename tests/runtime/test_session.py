"""What a turn leaves in its session, on every way out."""

import asyncio
from contextlib import aclosing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from callnext import Agent, Message, Refusal, Session, Stop, Stopped, Text, ToolCall, ToolResult
from callnext.models import ScriptedModel
from callnext.models.scripted import require_pairs
from callnext.testing import FakeNext


def said(session):
    return [(message.role, message.text) for message in session.messages]


async def pay():
    return "paid"


async def test_it_holds_what_the_caller_sent_and_saw():
    async def shout(request, call_next):
        async for update in call_next(request.replace(text="changed")):
            yield Text(update.text.upper()) if isinstance(update, Text) else update

    session = Session()
    model = ScriptedModel(["One moment.", ToolCall("1", "pay", {})], "Done.")
    agent = Agent(model, instructions="Be brief.", tools=[pay], middleware=[shout])
    await agent.run("Pay", session=session)
    assert said(session) == [
        ("user", "Pay"),
        ("assistant", "ONE MOMENT."),
        ("tool", "paid"),
        ("assistant", "DONE."),
    ]


@pytest.mark.parametrize("reply", [["SECRET", Refusal("No.")], ["a", KeyError()], [Stopped("x")]])
async def test_a_turn_with_nothing_to_show_leaves_it_untouched(reply):
    session = Session()
    with suppress(KeyError):
        await Agent(FakeNext(*reply)).run("Hi", session=session)
    assert session.messages == []


async def test_a_tool_that_ran_is_kept_and_refused_text_is_not():
    async def withhold(request, call_next):
        async for _ in call_next(request):
            pass
        yield Refusal("No.")

    session, model = Session(), ScriptedModel(["SECRET", ToolCall("1", "pay", {})], "SECRET")
    await Agent(model, tools=[pay], middleware=[withhold]).run("Pay", session=session)
    assert said(session) == [("user", "Pay"), ("assistant", ""), ("tool", "paid")]


async def test_results_say_how_far_each_call_got():
    async def guard(request, call_next):
        if request.call.id == "1":
            return request.deny("")
        await call_next(request)
        raise Stop("enough")

    session, model = Session(), ScriptedModel([ToolCall(n, "pay", {}) for n in "123"])
    await Agent(model, tools=[pay], tool_middleware=[guard]).run("Pay", session=session)
    assert [(message.status, message.text) for message in session.messages[2:]] == [
        ("denied", "This call was denied."),
        ("cancelled", "ran; result withheld"),
        ("cancelled", "not run"),
    ]


@given(
    rounds=st.lists(st.integers(1, 3), max_size=4),
    seam=st.sampled_from(["middleware", "model_middleware", "tool_middleware", "caller"]),
    way=st.sampled_from([Stop("x"), KeyError(), asyncio.CancelledError()]),
    when=st.integers(0, 15),
    cap=st.integers(1, 5),
)
def test_every_call_has_one_result_on_every_way_out(rounds, seam, way, when, cap):
    ran, ticks, session = [], iter(range(1000)), Session()

    def tick():
        if next(ticks) == when:
            raise way

    async def note(id: str):
        ran.append(id)

    async def stream_layer(request, call_next):
        async for update in call_next(request):
            tick()
            yield update

    async def tool_layer(request, call_next):
        tick()
        result = await call_next(request)
        tick()
        return result

    ids = [[f"{r}.{n}" for n in range(size)] for r, size in enumerate(rounds)]
    model = ScriptedModel(
        *([ToolCall(i, "note", {"id": i}) for i in each] for each in ids), "Done."
    )
    layers = {seam: [tool_layer if seam == "tool_middleware" else stream_layer]}
    agent = Agent(model, tools=[note], max_iterations=cap, **({} if seam == "caller" else layers))

    async def main():
        with suppress(type(way)):
            async with aclosing(agent.stream("Go", session=session)) as stream:
                async for _ in stream:
                    if seam == "caller":
                        tick()

    asyncio.run(main())
    require_pairs(session.messages)
    kept = [m.tool_call_id for m in session.messages if m.role == "tool" and m.text != "not run"]
    assert kept == ran


async def test_a_stream_that_is_closed_late_keeps_its_place():
    session, agent = Session(), Agent(FakeNext("a", "b"))
    forgotten = agent.stream("first", session=session)
    await anext(forgotten)
    await agent.run("second", session=session)
    third = agent.stream("third", session=session)
    await anext(third)
    await forgotten.aclose()
    await third.aclose()
    assert [text for _, text in said(session)] == ["first", "a", "second", "ab", "third", "a"]


async def test_a_prompt_cannot_hide_text_behind_a_reply():
    with pytest.raises(ValueError, match="Session"):
        await Agent(FakeNext()).run(["password", Message("assistant", "ok"), "hello"])


async def test_a_turn_that_was_left_after_a_tool_is_seen_by_the_next_one():
    model, session = ScriptedModel(ToolCall("1", "pay", {}), "Paid already."), Session()
    agent = Agent(model, tools=[pay])
    forgotten = agent.stream("Pay", session=session)
    async for update in forgotten:
        if isinstance(update, ToolResult):
            break
    await agent.run("Did you?", session=session)
    assert [each.text for each in model.last_request.messages] == ["Pay", "", "paid", "Did you?"]
    await forgotten.aclose()
    assert [text for _, text in said(session)] == ["Pay", "", "paid", "Did you?", "Paid already."]


@given(st.permutations(range(5)), st.lists(st.sampled_from(["front", "end", None]), min_size=5))
def test_turns_stay_whole_and_in_order_while_a_layer_edits_the_session(order, edits):
    async def main():
        streams = [agent.stream(str(n), session=session) for n in range(5)]
        for stream in streams:
            await anext(stream)
        for n, edit in zip(order, edits, strict=False):
            if edit:
                at = 0 if edit == "front" else len(session.messages)
                session.messages.insert(at, Message("system", "note"))
            await streams[n].aclose()

    agent, session = Agent(FakeNext("a", "b")), Session([Message("user", "x")])
    asyncio.run(main())
    kept = "".join(text for role, text in said(session) if role != "system")
    assert kept == "x0a1a2a3a4a"
    assert not session.turns.open and not session.turns.overtakers
