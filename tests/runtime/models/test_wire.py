"""Both wire formats, with the odd shapes that real servers send."""

import pytest

from callnext import (
    Agent,
    Message,
    ModelError,
    Refusal,
    Session,
    Stopped,
    Text,
    ToolCall,
    Usage,
    collect,
)
from callnext.models import FILTERED
from callnext.testing import request_for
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
    whole,
)

STOP = chunk(finish="stop")
OSLO, ROME = '{"city": "Oslo"}', '{"city": "Rome"}'


async def updates(model, **fields):
    return list((await collect(model(request_for("Hi", **fields)))).updates)


async def test_chat_skips_empty_chunks_and_counts_usage_once(server):
    def usage(written):
        return {"choices": [], "usage": {"prompt_tokens": 20, "completion_tokens": written}}

    filter_note = {"choices": [{"content_filter_results": {}, "finish_reason": None}]}
    listed = chunk([{"type": "thinking"}, {"type": "text", "text": "c"}])
    events = [{"choices": []}, chunk("a "), usage(1), filter_note, chunk(" b"), listed, STOP]
    model = server.model(stream(*events, usage(3), {"choices": None, "usage": {}}))
    assert await updates(model) == [Text("a "), Text(" b"), Text("c"), Usage(20, 3)]


@pytest.mark.parametrize(
    ("numbers", "believed"),
    [
        ((), []),
        ((0, 0, 0), []),
        ((-5, 3, -2), []),
        ((5, -3, 2), []),
        ((5, 0, 5), [Usage(5, 0)]),
        ((5, 3, 1), [Usage(5, 3)]),
        ((5, 3, 108), [Usage(5, 103)]),
    ],
)
async def test_usage_is_believed_only_if_it_can_be_true(server, numbers, believed):
    def usage(*names):
        return dict(zip((f"{name}_tokens" for name in names), numbers, strict=False))

    answer = stream(STOP | {"usage": usage("prompt", "completion", "total")})
    assert await updates(server.model(answer)) == believed
    answer = stream(ended(usage=usage("input", "output", "total")))
    assert await updates(server.model(answer, api="responses")) == believed


async def test_an_estimate_includes_hidden_reasoning(server):
    answer = stream(chunk(reasoning_content="x" * 396, reasoning="x" * 396), chunk("Four", "stop"))
    _, usage = await updates(server.model(answer))
    assert (usage.output_tokens, usage.estimated) == (100, True)


@pytest.mark.parametrize("ending", ["eos", "eos_token", "end_turn", "STOP", "tool_use"])
async def test_each_known_good_ending_is_a_success(server, ending):
    assert await updates(server.model(stream(chunk("Hi", ending)))) == [Text("Hi")]


@pytest.mark.parametrize(
    ("api", "answer"),
    [
        ("chat", whole({"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]})),
        ("responses", whole({"output": [{"type": "message", "content": [{"text": "Hi"}]}]})),
    ],
)
async def test_a_server_that_does_not_stream_is_understood(server, api, answer):
    assert await updates(server.model(answer, api=api)) == [Text("Hi")]


FILTER = {"reason": "content_filter"}


@pytest.mark.parametrize(
    ("api", "answer"),
    [
        ("chat", error(400, "content_filter")),
        ("chat", whole({"choices": [{"message": {}, "finish_reason": "content_filter"}]})),
        ("chat", stream(chunk("a"), part(OSLO, "weather"), chunk(finish="content_filter"))),
        ("chat", stream(chunk("a"), STOP, {"choices": [{"finish_reason": "content_filter"}]})),
        ("chat", stream(chunk("a", "content_filter: PROHIBITED_CONTENT"))),
        ("chat", stream(chunk("a", "SAFETY"))),
        ("responses", error(400, "content_filter")),
        ("responses", stream(delta("a"), ended("incomplete", incomplete_details=FILTER))),
        ("responses", stream(ended("failed", error={"code": "content_filter"}))),
        ("responses", stream(delta("a"), {"type": "error", "code": "content_filter"})),
    ],
)
async def test_a_content_filter_is_a_refusal(server, api, answer):
    session = Session()
    response = await Agent(server.model(answer, api=api)).run("Hi", session=session)
    assert (response.refused, response.text) == (True, FILTERED.text)
    assert (len(server.bodies), session.messages) == (1, [])


DECLINED = {"type": "message", "content": [{"type": "refusal", "refusal": "I won't."}]}


@pytest.mark.parametrize(
    ("api", "answer"),
    [
        ("chat", stream(chunk(refusal="I "), chunk(refusal="won't."), STOP)),
        ("responses", stream(done(DECLINED), ended(output=[DECLINED]))),
    ],
)
async def test_the_models_own_refusal_keeps_its_words(server, api, answer):
    assert await updates(server.model(answer, api=api)) == [Refusal("I won't.")]


TWO_CALLS = {
    "interleaved": [
        part("", "weather", id="a", index=0),
        part("", "weather", id="b", index=1),
        part(OSLO[:5], index=0),
        part(ROME, index=1),
        part(OSLO[5:], index=0, id=""),
    ],
    "no index": [part("", "weather", id="a"), part(OSLO), part(ROME, "weather", id="b")],
    "no index, interleaved": [
        part("", "weather", id="a"),
        part(ROME, "weather", id="b"),
        part(OSLO, id="a"),
    ],
    "one index": [part(OSLO, "weather", id="a", index=0), part(ROME, "weather", id="b", index=0)],
    "one id": [part(OSLO, "weather", id="a", index=0), part(ROME, "weather", id="a", index=1)],
    "neither": [part(OSLO, "weather"), part(ROME, "weather")],
    "objects": [part({"city": "Oslo"}, "weather"), part({"city": "Rome"}, "weather")],
    "name in every part, then all again": [
        part(OSLO[:5], "weather", id="a"),
        part(OSLO[5:], "weather", id="a"),
        part(OSLO, "weather", id="a"),
        part(ROME, "weather", id="b"),
    ],
}


@pytest.mark.parametrize("shape", TWO_CALLS)
async def test_parallel_calls_are_told_apart(server, shape):
    first, second = await updates(server.model(stream(*TWO_CALLS[shape], STOP)))
    assert (first.name, first.arguments) == ("weather", {"city": "Oslo"})
    assert (second.name, second.arguments) == ("weather", {"city": "Rome"})
    assert len({"", first.id, second.id}) == 3


async def test_an_id_from_an_earlier_reply_is_replaced(server):
    again = stream(part(OSLO, "weather", id="a"), STOP)
    agent = Agent(server.model(again, again, again, says("Rain.")), tools=[weather])
    calls = [each for each in (await agent.run("Hi")).updates if isinstance(each, ToolCall)]
    assert [call.id for call in calls] == ["a", "call00001", "call00002"]


async def test_chat_sends_back_a_call_with_its_signature_and_result(server):
    signature = {"google": {"thought_signature": "abc"}}
    call = stream(part(OSLO, "weather", id="a", extra_content=signature), STOP)
    agent = Agent(server.model(call, says("Rain.")), tools=[weather], instructions="Be brief.")
    assert (await agent.run("Hi")).text == "Rain."
    sent = {"name": "weather", "arguments": OSLO}
    sent = {"id": "a", "type": "function", "function": sent, "extra_content": signature}
    assert server.bodies[1]["messages"] == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": None, "tool_calls": [sent]},
        {"role": "tool", "content": "Rain in Oslo.", "tool_call_id": "a"},
    ]
    assert server.bodies[1]["tools"][0]["function"]["description"] == "Today's weather."


@pytest.mark.parametrize("output", [[], [function_call(OSLO)]])
async def test_responses_sends_back_a_call_and_stores_nothing(server, output):
    call = stream(done({"type": "reasoning"}), done(function_call(OSLO)), ended(output=output))
    model = server.model(call, says("Rain.", "responses"), api="responses")
    assert (await Agent(model, tools=[weather]).run("Hi")).text == "Rain."
    assert server.bodies[1]["input"][1:] == [
        function_call(OSLO),
        {"type": "function_call_output", "call_id": "a", "output": "Rain in Oslo."},
    ]
    assert [body["store"] for body in server.bodies] == [False, False]


@pytest.mark.parametrize("api", ["chat", "responses"])
@pytest.mark.parametrize(
    ("written", "result"),
    [("", "Rain in here."), ('{"city": "Os', "not a JSON object"), ("[1]", "not a JSON object")],
)
async def test_no_arguments_run_and_broken_ones_are_a_tool_error(server, api, written, result):
    events = [part(written, "weather"), STOP, done(function_call(written)), ended()]
    model = server.model(stream(*events), says("Done.", api), api=api)
    await Agent(model, tools=[weather]).run("Hi", session=(session := Session()))
    assert result in session.messages[2].text
    assert "'arguments': '{}'" in str(server.bodies[1])  # a server would reject the broken text


CUT = {"reason": "max_output_tokens"}


@pytest.mark.parametrize(
    ("api", "answer"),
    [
        ("chat", stream(part("", "weather"), chunk(finish="length"))),
        ("responses", stream(done(function_call("")), ended("incomplete", incomplete_details=CUT))),
        ("chat", stream(part(OSLO, "weather"), chunk(finish="model_length"))),
        ("responses", stream(ended(output=[function_call("") | {"status": "incomplete"}]))),
    ],
)
async def test_a_call_cut_off_by_a_limit_never_runs(server, api, answer):
    model = server.model(answer, api=api)
    stopped, usage = await updates(model, max_output_tokens=20)
    assert stopped == Stopped("the reply was cut off, with max_output_tokens at 20")
    assert usage.estimated and usage.output_tokens > 0
    response = await Agent(model, tools=[weather]).run("Hi")
    assert response.stop_reason == "the model ran out of room for its reply"


async def test_a_reply_that_fills_its_cap_is_cut_whatever_the_server_says(server):
    answer = stream(delta("4111"), ended(usage={"input_tokens": 9, "output_tokens": 16}))
    model = server.model(answer, api="responses")
    assert isinstance((await updates(model, max_output_tokens=16))[1], Stopped)
    assert await updates(model, max_output_tokens=17) == [Text("4111"), Usage(9, 16)]


@pytest.mark.parametrize(
    ("api", "answer"),
    [
        ("chat", stream()),
        ("chat", stream(part("", "pay"), chunk(finish="abort"))),
        ("chat", stream(part("", "pay"), STOP, chunk(finish="a new word"))),
        ("chat", stream(chunk(finish="function_call_filter: MALFORMED_FUNCTION_CALL"))),
        (
            "responses",
            stream(done(function_call("")), {"type": "response.incomplete", "response": {}}),
        ),
        ("responses", whole({"status": "cancelled", "output": [function_call("")]})),
        ("chat", stream(part(OSLO, "pay"))),
        ("chat", stream(part(OSLO, "pay"), then="drop")),
        ("chat", stream(part(OSLO, "pay"), chunk(finish="error"))),
        ("chat", stream(part(OSLO, "pay"), {"error": {"message": "Overloaded."}})),
        ("responses", stream(done(function_call(OSLO)))),
        ("responses", stream(done(function_call(OSLO)), ended("incomplete"))),
        ("responses", stream(done(function_call("")), ended("failed", error={"code": "timeout"}))),
    ],
)
async def test_a_stream_that_ends_early_is_an_error_and_gives_no_call(server, api, answer):
    reply = server.model(answer, api=api)(request_for("Hi"))
    assert (await anext(reply)).estimated  # the server may have worked, so the call is charged
    with pytest.raises(ModelError) as caught:
        await anext(reply)
    assert caught.value.transient


@pytest.mark.parametrize(("field", "status"), [("max_tokens", 400), ("stream_options", 422)])
async def test_a_field_that_the_server_refuses_is_sent_only_once(server, field, status):
    refusal = error(status, message=f"Unsupported parameter: '{field}'.")
    model = server.model(lambda body: refusal if field in body else says("Hi"))
    for _ in range(2):
        assert await updates(model, max_output_tokens=9) == [Text("Hi")]
    assert [field in body for body in server.bodies] == [True, False, False]
    assert server.bodies[-1].get("max_tokens", server.bodies[-1].get("max_completion_tokens")) == 9


async def test_a_refused_value_does_not_change_later_requests(server):
    model = server.model(*[error(400, message="max_tokens is too large.")] * 2, says("Hi"))
    with pytest.raises(ModelError, match="too large"):
        await updates(model, max_output_tokens=10**9)
    await updates(model, max_output_tokens=9)
    assert server.bodies[-1]["max_tokens"] == 9


async def test_responses_raises_a_cap_to_the_least_that_the_service_takes(server):
    await updates(server.model(api="responses"), max_output_tokens=3)
    assert server.bodies[0]["max_output_tokens"] == 16


async def test_any_text_can_be_sent(server):
    await Agent(server.model()).run(Message("user", "Zürich 東京 \udcff"))
    assert server.bodies[0]["messages"][0]["content"] == "Zürich 東京 ?"
    assert server.seen[0][1]["Content-Type"] == "application/json"
