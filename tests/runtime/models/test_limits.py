"""A server that never ends, never gets on, or sends too much at once."""

import asyncio
import gzip
from contextlib import nullcontext

import pytest

from callnext import ModelError, Stopped, Text, collect
from callnext.models import recording
from callnext.models.failures import LARGEST_EVENT
from callnext.testing import request_for
from runtime.models.stand_in import (
    Answer,
    chunk,
    delta,
    done,
    ended,
    endless,
    function_call,
    part,
    says,
    stream,
)

WORDS = "word " * 40
JSON = {"Content-Type": "application/json"}


@pytest.fixture(params=["live", "recording"])
def ask(request, tmp_path):
    """Each limit holds while a recording is made, too."""

    async def ask(live, **fields):
        is_live = request.param == "live"
        with nullcontext(live) if is_live else recording(tmp_path / "a.yaml", live) as model:
            return await collect(model(request_for("Hi", **fields)))

    return ask


@pytest.mark.parametrize(
    ("api", "event"),
    [
        ("chat", chunk(WORDS)),
        ("chat", chunk(reasoning_content=WORDS)),
        ("chat", chunk(reasoning_details=[{"type": "reasoning.encrypted", "data": WORDS}])),
        ("chat", chunk([{"type": "thinking", "thinking": [{"text": WORDS}]}])),
        ("chat", chunk(refusal=WORDS)),
        ("chat", part(WORDS, "weather")),
        ("responses", {"type": "response.reasoning_text.delta", "delta": WORDS}),
        ("responses", {"type": "response.function_call_arguments.delta", "delta": WORDS}),
        ("responses", done({"type": "reasoning", "encrypted_content": WORDS})),
        ("responses", done(function_call(WORDS))),
    ],
)
async def test_an_endless_reply_is_cut_and_charged(server, ask, api, event):
    response = await ask(server.model(endless(event), api=api), max_reply_tokens=100)
    stopped, usage = (each for each in response.updates if not isinstance(each, Text))
    assert stopped == Stopped("the reply passed the limit of 100 tokens")
    assert usage.estimated and 100 < usage.output_tokens < 160
    assert "max_reply_tokens" not in server.bodies[0]
    assert await asyncio.to_thread(server.hung_up.wait, 10)


async def test_what_comes_in_pieces_and_then_whole_counts_once(server, ask):
    piece = {"type": "response.function_call_arguments.delta", "delta": WORDS}
    answer = stream(piece, done(call := function_call(WORDS)), ended(output=[call]))
    response = await ask(server.model(answer, api="responses"), max_reply_tokens=60)
    assert response.stop_reason is None


async def test_the_number_of_calls_has_a_limit(server, ask):
    answer = stream(*(part("", index=n) for n in range(600)), chunk(finish="stop"))
    assert "512 tool calls" in (await ask(server.model(answer))).stop_reason


@pytest.mark.parametrize(
    ("api", "answer"),
    [
        ("chat", Answer("", then="stall", drip=b"\n")),
        ("chat", Answer("", 200, JSON, "stall", b" ")),
        ("chat", Answer("", 503, JSON, "stall", b" ")),
        ("chat", endless(chunk(""))),
        ("chat", endless(part("", "weather", id="a"))),
        ("responses", endless(delta(""))),
        ("responses", endless({"type": "response.in_progress"})),
        ("responses", endless(done({"type": "reasoning"}))),
    ],
)
async def test_a_server_that_only_looks_busy_times_out(server, ask, api, answer):
    with pytest.raises(ModelError) as caught:
        await ask(server.model(answer, api=api, timeout=0.1))
    assert caught.value.transient


@pytest.mark.parametrize(
    "answer",
    [
        Answer("data: ", then="stall", drip=b"x" * 10**6),
        Answer("", then="stall", drip=(b"data: " + b"x" * 1000 + b"\n") * 1000),
        Answer("", 200, JSON, "stall", b" " * 10**6),
        Answer(gzip.compress(b"x" * 2 * LARGEST_EVENT), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["line", "event", "body", "compressed"],
)
async def test_too_much_in_one_piece_is_refused(server, ask, answer):
    with pytest.raises(ModelError, match="more than 4 MB") as caught:
        await ask(server.model(answer))
    assert not caught.value.transient


async def test_an_endless_error_is_judged_by_its_status(server, ask):
    with pytest.raises(ModelError, match="limiting the rate"):
        await ask(server.model(Answer("", 429, JSON, "stall", b" " * 10**6)))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
async def test_comments_and_events_with_no_data_are_passed_over(server, ask, newline):
    pings = ": hi\n\nretry: 1000\n\nevent: ping\n\ndata:\n\n"
    answer = Answer((pings + says("Hi").body).replace("\n", newline))
    assert (await ask(server.model(answer))).text == "Hi"


async def test_the_size_limit_is_for_one_event_and_not_for_all(server, ask):
    padded = chunk("a") | {"padding": "x" * (LARGEST_EVENT // 2)}
    answer = stream(padded, padded, padded, chunk(finish="stop"))
    packed = Answer(gzip.compress(answer.body.encode()), headers={"Content-Encoding": "gzip"})
    assert (await ask(server.model(packed))).text == "aaa"


async def test_the_connection_is_kept_after_the_last_event(server):
    model = server.model(Answer(says("Hi").body + "data: [DONE]\n\n"))
    for _ in range(3):
        await collect(model(request_for("Hi")))
    assert len({address for _, _, address in server.seen}) == 1


async def test_nothing_after_the_last_event_is_waited_for(server, ask):
    answer = Answer(says("Hi").body + "data: [DONE]\n\n", then="stall")
    assert (await ask(server.model(answer))).text == "Hi"
