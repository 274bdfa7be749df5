import asyncio
from contextlib import aclosing

import pytest

from callnext import (
    Agent,
    Message,
    Refusal,
    Session,
    Text,
    ToolCall,
    Usage,
    collect,
    compose,
    name_of,
)
from callnext.middleware import limit_input, truncate
from callnext.models import ScriptedModel
from callnext.testing import FakeNext, every_cut, request_for, run_layer


@pytest.mark.parametrize(
    ("prompt", "refused"), [("é" * 10, False), ("x" * 11, True), (["x" * 6, "x" * 6], True)]
)
def test_limit_input_counts_the_characters_of_this_turn(prompt, refused):
    history = Session([Message("user", "x" * 99), Message("assistant", "y" * 99)])
    call_next = FakeNext()
    response = run_layer(limit_input(10), request_for(prompt, session=history), call_next)
    assert (response.refused, call_next.calls) == (refused, 0 if refused else 1)


def test_the_refusal_gives_the_limit_or_your_own_words():
    assert "1,000 characters" in run_layer(limit_input(1000), "x" * 1001, FakeNext()).text
    assert run_layer(limit_input(1, refusal="No."), "xx", FakeNext()).text == "No."


@pytest.mark.parametrize(
    ("reply", "expected"),
    [("a  b\n", "a  b\n"), ("a  b\n ", "a  b\n "), ("a  b\n c", "a  b\n ... [truncated]")],
)
async def test_truncate_gives_the_same_text_for_every_cut(reply, expected):
    for chunks in every_cut(reply):
        stack = compose([truncate(6)], FakeNext(*chunks, ""))
        assert (await collect(stack(request_for("Hi")))).text == expected


async def test_truncate_streams_and_closes_the_model_before_the_marker():
    model = FakeNext(*["word "] * 100)
    stream = Agent(model, middleware=[truncate(12, marker="…")]).stream("Hi")
    seen = [(u.text, model.sent, model.closed) async for u in stream if isinstance(u, Text)]
    assert seen == [("word ", 1, 0), ("word ", 2, 0), ("wo", 3, 0), ("…", 3, 1)]


async def test_a_cut_run_is_charged_and_saved_as_the_user_saw_it():
    session = Session()
    agent = Agent(ScriptedModel("one two TOPSECRET"), middleware=[truncate(7)])
    response = await agent.run("Hi", session=session)
    assert session.messages[-1].text == response.text == "one two... [truncated]"
    assert response.usage.estimated and response.usage.output_tokens > 0
    assert [u for u in response.updates if isinstance(u, Usage)] == [response.usage]


async def test_the_count_runs_across_tool_calls_and_no_tool_starts_after_the_cut():
    ran = []

    def book():
        ran.append("book")

    model = ScriptedModel(
        ["12345", ToolCall("a", "book", {})], ["67890", ToolCall("b", "book", {})]
    )
    agent, session = Agent(model, tools=[book], middleware=[truncate(7)]), Session()
    assert (await agent.run("Hi", session=session)).text == "1234567... [truncated]"
    assert ran == ["book"]
    assert [m.role for m in session.messages] == ["user", "assistant", "tool", "assistant"]


def test_a_refusal_is_not_cut_and_an_error_is_not_hidden():
    assert run_layer(truncate(2), "Hi", FakeNext(Refusal("Not today."))).text == "Not today."
    with pytest.raises(ConnectionError):
        run_layer(truncate(2), "Hi", FakeNext("ab", ConnectionError()))


async def test_a_reader_that_leaves_closes_the_model():
    model = FakeNext("a", "b")
    async with aclosing(Agent(model, middleware=[truncate(5)]).stream("Hi")) as stream:
        await anext(stream)
    assert (model.sent, model.closed) == (1, 1)


async def test_overlapping_runs_each_have_their_own_count():
    async def echo(request):
        for char in request.text:
            await asyncio.sleep(0)
            yield Text(char)

    agent = Agent(echo, middleware=[truncate(4, marker="!")])
    responses = await asyncio.gather(*map(agent.run, ["abcd", "vwxyz"] * 50))
    assert [response.text for response in responses] == ["abcd", "vwxy!"] * 50


@pytest.mark.parametrize("build", [limit_input, truncate])
def test_name_and_arguments(build):
    assert name_of(build(1)) == build.__name__
    for bad in ("300", 2.5, True, None, 0, -1):
        with pytest.raises((TypeError, ValueError), match=build.__name__):
            build(bad)
