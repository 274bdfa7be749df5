"""The connection, and what each failure says."""

import asyncio
import logging
import subprocess
import sys
import threading
import time
import traceback
from contextlib import aclosing
from email.utils import formatdate

import pytest

from callnext import Agent, ModelError, Text
from callnext._failures import classify
from callnext.models import LiveModel, Provider
from callnext.testing import request_for
from runtime.models.stand_in import KEY, Answer, chunk, ended, error, says, stream, whole


async def failure_of(model):
    with pytest.raises(ModelError) as caught:
        await Agent(model).run("Hi")
    assert model.failure is caught.value
    assert len(str(caught.value).splitlines()) <= 2
    assert KEY not in "".join(traceback.format_exception(caught.value))
    return caught.value


@pytest.mark.parametrize(
    ("answer", "words", "transient"),
    [
        (error(401, "invalid_api_key", f"Wrong key: {KEY}"), "Correct OPENAI_API_KEY", False),
        (error(404, "model_not_found"), "no model named tiny. Correct OPENAI_MODEL", False),
        (error(404, None, "model 'tiny' not found"), "no model named tiny", False),
        (Answer("404 page not found", 404), "OPENAI_BASE_URL usually ends in /v1", False),
        (error(429, "insufficient_quota"), "no credit", False),
        (error(402), "no credit", False),
        (stream({"error": {"type": "insufficient_quota"}}), "no credit", False),
        (error(400, "context_length_exceeded"), "too long", False),
        (error(400, None, f"Bad\n\x1b[2J header {KEY}"), "It said: Bad [2J header [key]", False),
        (error(403, None, "Not in your region."), "Not in your region.", False),
        (Answer("<html>", headers={"Content-Type": "text/html"}), "Check OPENAI_BASE_URL", False),
        (Answer("data: {broken\n\n"), "other than a reply", False),
        (stream(chunk(tool_calls=[{}] * 2000)), "other than a reply", False),
        (stream({"choices": "none"}), "other than a reply", False),
        (stream({"error": {"code": "bio_policy", "message": "Not that."}}), "Not that.", False),
        (error(400, "tool_use_failed"), "wrote a tool call that", True),
        (stream({"error": {"code": "tool_use_failed"}}), "wrote a tool call that", True),
        (error(429, "rate_limit_exceeded"), "limiting the rate", True),
        (Answer("<h1>Bad gateway</h1>\n" * 500, 502), "Try again", True),
        (whole({"error": "Model is loading."}), "Model is loading.", True),
    ],
)
async def test_a_failure_gives_cause_and_fix_after_one_request(
    server, caplog, answer, words, transient
):
    caplog.set_level(logging.DEBUG)
    failure = await failure_of(server.model(answer, from_settings=True))
    assert words in str(failure)
    assert len(str(failure)) < 320
    assert (failure.transient, len(server.bodies)) == (transient, 1)
    assert failure.no_credit == (words == "no credit")
    assert KEY not in caplog.text


@pytest.mark.parametrize(
    "answer", [error(401), error(402), error(404), error(400), Answer("", then="stall")]
)
async def test_a_model_made_in_code_gets_no_advice_about_settings(server, answer):
    said = str(await failure_of(server.model(answer, timeout=0.2)))
    assert not any(word in said for word in (".env", "AF_LIVE", "OPENAI_", "CALLNEXT_"))


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (503, None, "transient"),
        (408, "Too slow.", "transient"),
        (400, {"error": {"code": "tool_use_failed", "type": "invalid_request_error"}}, "transient"),
        (None, {"type": "overloaded_error"}, "transient"),
        (None, {"code": 502}, "transient"),
        (None, {"type": "error", "code": None}, "transient"),
        (429, {"error": {"code": "insufficient_quota"}}, "no_credit"),
        (429, {"code": "project_spend_limit_exceeded"}, "no_credit"),
        (400, {"message": "Your credit balance is too low."}, "no_credit"),
        (None, {"code": 402}, "no_credit"),
        (None, {"code": "bio_policy", "type": "server_error"}, "permanent"),
        (None, {"code": "data_residency_mismatch"}, "permanent"),
        (None, {"code": 401}, "permanent"),
        (500, {"type": "exceed_context_size_error"}, "permanent"),
    ],
)
def test_a_failure_is_classified(status, body, kind):
    assert classify(status, body) == kind


@pytest.mark.parametrize(
    "answer", [error(429), error(500), stream(ended("failed", error={"code": "bio_policy"}))]
)
async def test_a_rejected_call_yields_nothing(server, answer):
    with pytest.raises(ModelError):
        await anext(server.model(answer, api="responses")(request_for("Hi")))


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry_After": "200000"}, 200_000),
        ({"retry_after_ms": "1500", "Retry_After": "2"}, 1.5),
        ({"Retry_After": formatdate(time.time() + 10**6, usegmt=True)}, pytest.approx(1e6, 0.01)),
        ({"Retry_After": "nan"}, None),
        ({"Retry_After": "soon"}, None),
    ],
)
async def test_the_wait_that_the_server_asks_for_is_passed_on(server, headers, seconds):
    assert (await failure_of(server.model(error(429, **headers)))).retry_after == seconds


async def test_a_server_that_is_down_is_named(server):
    model = server.model()
    server.stop()
    failure = await failure_of(model)
    assert f"127.0.0.1:{server.server_port} failed" in str(failure)
    assert failure.transient


async def test_an_address_keeps_its_query_and_needs_its_scheme(server):
    await Agent(LiveModel(Provider(f"{server.url}/v1/?version=2", "tiny", KEY))).run("Hi")
    assert server.seen[0][0] == "/v1/chat/completions?version=2"
    failure = await failure_of(LiveModel(Provider(f"127.0.0.1:{server.server_port}", "tiny", KEY)))
    assert "from http://" in str(failure) and not failure.transient


async def test_a_proxy_setting_that_cannot_work_is_named(server, monkeypatch):
    monkeypatch.setattr("callnext.models.Provider.is_local", False)
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.setenv("ALL_PROXY", "nonsense://127.0.0.1")
    assert "ALL_PROXY" in str(await failure_of(server.model()))


@pytest.mark.parametrize("when", ["before", "during"])
async def test_silence_times_out(server, when):
    def late(body):
        server.stopped.wait()
        return stream()

    answer = late if when == "before" else stream(chunk("a"), then="stall")
    failure = await failure_of(server.model(answer, timeout=0.05))
    assert "added nothing to its reply for 0.05 s" in str(failure)
    assert failure.transient


async def test_text_arrives_before_the_end_and_leaving_hangs_up(server):
    agent = Agent(server.model(stream(chunk("a"), then="stall")))
    async with aclosing(agent.stream("Hi")) as updates:
        assert await anext(updates) == Text("a")
    assert await asyncio.to_thread(server.hung_up.wait, 10)


async def test_calls_share_a_connection(server):
    agent = Agent(server.model())
    for _ in range(3):
        await agent.run("Hi")
    assert len({address for _, _, address in server.seen}) == 1


async def test_only_a_stale_connection_makes_it_send_again(server):
    def hang_up(body):
        raise OSError

    model = server.model(says("One."), hang_up, says("Two."), hang_up)
    assert [(await Agent(model).run("Hi")).text for _ in range(2)] == ["One.", "Two."]
    assert (await failure_of(model)).transient
    assert len(server.bodies) == 4  # the last went out on a new connection, and failed for good


@pytest.mark.parametrize("works_again", [True, False])
async def test_a_request_is_sent_at_most_twice_however_many_connections_are_kept(
    server, works_again
):
    def together(body):
        everyone.wait(10)
        return says("Hi.")

    def drop_on_a_kept_connection(body):
        if not works_again or server.seen[-1][2] in kept:
            raise OSError
        return says("Again.")

    everyone = threading.Barrier(10)
    agent = Agent(server.model(together))
    await asyncio.gather(*(agent.run("Hi") for _ in range(10)))
    kept, server.answers = {address for *_, address in server.seen}, [drop_on_a_kept_connection]
    if works_again:
        assert (await agent.run("Hi")).text == "Again."
    else:
        assert (await failure_of(agent.model)).transient
    assert (len(kept), len(server.bodies)) == (10, 12)


async def test_overlapping_calls_get_their_own_replies(server):
    agent = Agent(server.model(lambda body: stream(chunk(body["messages"][0]["content"], "stop"))))
    prompts = [str(n) for n in range(20)]
    assert [each.text for each in await asyncio.gather(*map(agent.run, prompts))] == prompts


PROGRAM = """
import asyncio, gc, sys
from callnext import Agent
from callnext.models import LiveModel, Provider, live_model

live_model()
agent = Agent(LiveModel(Provider(sys.argv[1], "tiny", "key")))
print(sorted({"openai", "azure", "dotenv", "vcr", "yaml", "httpx2"} & sys.modules.keys()))

async def drop_a_model():
    await Agent(LiveModel(agent.model.provider)).run("Hi")
    gc.collect()

async def leave_without_closing():
    async for update in agent.stream("Hi"):
        return update.text

for _ in range(2):
    print(asyncio.run(agent.run("Hi")).text)
asyncio.run(drop_a_model())
print(asyncio.run(leave_without_closing()))
"""


def test_a_model_loads_late_serves_many_event_loops_and_exits_quietly(server):
    command = [sys.executable, "-W", "always::ResourceWarning", "-c", PROGRAM, server.url]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.stdout.split(), done.stderr) == (["[]", "Hello.", "Hello.", "Hello."], "")


@pytest.mark.parametrize(
    "event",
    [
        ("socket.connect", None, ("203.0.113.7", 443)),
        ("socket.getaddrinfo", "example.invalid", 443, 0, 0, 0),
    ],
)
def test_this_suite_fails_a_test_that_reaches_past_loopback(hosts_reached, event):
    """Only the audit event is raised, so no socket is opened."""
    sys.audit("socket.connect", None, ("127.0.0.1", 443))
    with pytest.raises(OSError, match="loopback only"):
        sys.audit(*event)
    assert len(hosts_reached) == 1  # left there, it would fail this test at teardown
    hosts_reached.clear()
