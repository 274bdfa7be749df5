"""What is sent back to a model: its own reasoning, and a history that it will accept."""

import asyncio
import json

import pytest

from callnext import Agent, Message, Session, Stop, Tool, ToolCall, collect
from callnext.models import recorded_model, recording
from callnext.models.history import NO_REPLY
from callnext.testing import request_for
from runtime.models.exchanges import CASSETTES
from runtime.models.stand_in import (
    chunk,
    delta,
    done,
    ended,
    error,
    function_call,
    part,
    says,
    stream,
    weather,
)

SEALED = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
COMMENT = {"type": "message", "phase": "commentary", "content": [{"text": "Looking."}]}
REASONED_CALL = {
    "chat": stream(
        chunk(reasoning_content="sea"),
        chunk(reasoning_content="led"),
        part("{}", "weather", id="a", extra_content={"signature": "sealed"}),
        chunk(finish="tool_calls"),
    ),
    "responses": stream(
        done(SEALED), delta("Looking."), done(COMMENT), done(function_call("{}")), ended()
    ),
}


async def talk(model, *prompts, tool=weather):
    agent, session = Agent(model, tools=[Tool(tool, "weather")]), Session()
    for prompt in prompts:
        await agent.run(prompt, session=session)
    return session.messages


async def test_reasoning_content_goes_back_with_the_call(server):
    messages = await talk(server.model(REASONED_CALL["chat"], says("Rain.")), "Hi")
    assert server.bodies[1]["messages"][1]["reasoning_content"] == "sealed"
    extra = messages[1].tool_calls[0].extra
    assert json.loads(json.dumps(extra)) == extra


async def test_a_signed_block_of_reasoning_goes_back_whole(server):
    block = {"type": "reasoning.text", "index": 0}
    pieces = [{"text": "a", "signature": ""}, {"text": "b"}, {"signature": "signed"}]
    events = [chunk(reasoning_details=[block | piece]) for piece in pieces]
    answer = stream(*events, part("{}", "weather"), chunk(finish="stop"))
    await talk(server.model(answer, says("Rain.")), "Hi")
    whole = block | {"text": "ab", "signature": "signed"}
    assert server.bodies[1]["messages"][1]["reasoning_details"] == [whole]


async def test_reasoning_items_and_phases_go_back(server):
    answers = REASONED_CALL["responses"], says("Rain.", "responses")
    await talk(server.model(*answers, api="responses"), "Hi", "Thanks")
    _, reasoning, comment, call, _, answer, user = server.bodies[2]["input"]
    assert (reasoning, call) == (SEALED, function_call("{}"))
    assert [each.get("phase") for each in (comment, answer, user)] == [
        "commentary",
        "final_answer",
        None,
    ]
    assert server.bodies[0]["include"] == ["reasoning.encrypted_content"]


@pytest.mark.parametrize("first", ["chat", "responses"])
@pytest.mark.parametrize("second", ["chat", "responses"])
async def test_another_model_is_not_sent_the_reasoning(server, first, second):
    messages = await talk(server.model(REASONED_CALL[first], says("Rain.", first), api=first), "Hi")
    await collect(server.model(api=second, name="other")(request_for("Hi", messages=messages)))
    assert "sealed" in str(server.bodies[1])
    assert not any(word in str(server.bodies[2]) for word in ("sealed", "phase", "_origin"))


async def test_a_server_that_demands_reasoning_gets_a_blank_for_another_models_call(server):
    def demanding(body):
        fine = "reasoning_content" in body["messages"][1]
        return says("Hi") if fine else error(400, None, "`reasoning_content` must be passed back")

    messages = await talk(server.model(REASONED_CALL["chat"], says("Rain.")), "Hi")
    model = server.model(demanding, name="other")
    assert (await Agent(model).run("Hi", session=Session(messages))).text == "Hi"


async def test_a_model_with_no_reasoning_to_encrypt_is_asked_without_it(server):
    refusal = error(400, message="Encrypted content is not supported with this model.")
    model = server.model(refusal, says("Hi", "responses"), api="responses")
    await talk(model, "Hi", "Hi")
    assert ["include" in body for body in server.bodies] == [True, False, False]


def hand_over() -> str:
    """Today's weather."""
    raise Stop


@pytest.mark.parametrize(("api", "field"), [("chat", "messages"), ("responses", "input")])
async def test_a_user_message_never_follows_a_tool_result(server, api, field):
    model = server.model(REASONED_CALL[api], says("Here.", api), api=api)
    messages = await talk(model, "Hi", "Hello?", tool=hand_over)
    assert [each["content"] for each in server.bodies[1][field][-2:]] == [NO_REPLY.text, "Hello?"]
    assert NO_REPLY not in messages


async def test_a_reply_is_added_only_where_one_is_missing(server):
    asked = Message("assistant", "", (ToolCall("a", "weather", {}),))
    result, note = Message("tool", "Rain.", tool_call_id="a"), Message("system", "Be brief.")
    user = Message("user", "Hi")
    history = [user, Message("assistant"), user, asked, result, note, user, asked, result, note]
    await collect(server.model()(request_for("Hi").replace(messages=history)))
    sent = server.bodies[0]["messages"]
    assert [at for at, each in enumerate(sent) if each["content"] == NO_REPLY.text] == [1, 5]


@pytest.mark.parametrize("api", ["chat", "responses"])
async def test_a_recording_with_reasoning_replays(server, tmp_path, api):
    live = server.model(REASONED_CALL[api], says("Here.", api), api=api)
    with recording(tmp_path / "new.yaml", live) as model:
        await talk(model, "Hi", "Hello?", tool=hand_over)
    assert "sealed" in str(server.bodies[1])
    # The request in this file has no reasoning in it, and no reply after the tool result.
    for path in (tmp_path / "new.yaml", CASSETTES / f"stopped_{api}.yaml"):
        messages = await talk(recorded_model(path), "Hi", "Hello?", tool=hand_over)
        assert messages[-1].text == "Here."


@pytest.mark.parametrize("api", ["chat", "responses"])
async def test_a_recording_that_holds_the_text_of_an_exception_replays(server, tmp_path, api):
    def fails():
        raise LookupError("there is no such city")

    live = server.model(REASONED_CALL[api], says("Sorry.", api), api=api)
    with recording(path := tmp_path / "old.yaml", live) as model:
        await talk(model, "Hi", tool=lambda: "LookupError: there is no such city")
    messages = await talk(recorded_model(path), "Hi", tool=fails)
    assert [each.text for each in messages[-2:]] == ["weather failed with LookupError.", "Sorry."]


async def test_overlapping_runs_invent_different_call_ids(server):
    async def wait_for_the_other():
        await both.wait()

    nameless = stream(part("{}", "weather"), chunk(finish="tool_calls"))
    both, session = asyncio.Barrier(2), Session()
    model = server.model(nameless, nameless, says("Rain."))
    agent = Agent(model, tools=[Tool(wait_for_the_other, "weather")])
    await asyncio.gather(*(agent.run(prompt, session=session) for prompt in "ab"))
    assert len({call.id for each in session.messages for call in each.tool_calls}) == 2
