"""Lesson 29's service over real HTTP: three uvicorn processes share one database."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import desk_store
import httpx2
import pytest
from desk_store import Store

pytestmark = pytest.mark.skipif(
    os.name != "posix", reason="It hands sockets on, and sends SIGKILL."
)
DONE, BUSY = ("done", ""), [("busy", "")]
NOT_WAITING = [("stopped", "no call is waiting for this answer"), DONE]


class Desk:
    """A customer is a number. Workers 0 and 1 serve every test, and worker 2 is there to die."""

    def __init__(self, folder):
        self.folder, self.store = folder, Store(str(folder / "desk.db"))
        self.workers, self.urls = [], []
        self.staff = self.store.new_token("ana", "staff")
        for _ in range(3):
            with socket.create_server(("127.0.0.1", 0), backlog=512) as listener:
                self.urls.append(f"http://127.0.0.1:{listener.getsockname()[1]}")
                command = [sys.executable, Path(__file__).with_name("worker.py")]
                worker = subprocess.Popen(
                    [*command, str(listener.fileno())],
                    pass_fds=[listener.fileno()],
                    cwd=folder,
                    env=os.environ | {"PYTHONPATH": str(Path(desk_store.__file__).parent)},
                )
                self.workers.append(worker)

    def token(self, who):
        return self.store.new_token(f"c{who}", "customer")

    async def send(self, token, path, body=None, worker=0, **more):
        method = "GET" if body is None and not more else "POST"
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        async with httpx2.AsyncClient(trust_env=False, verify=False, timeout=60) as http:
            content = more.get("content") or (body and json.dumps(body))
            url = self.urls[worker] + path
            return await http.request(method, url, content=content, headers=headers)

    async def say(self, who, text, worker=0, name="trip"):
        return events(await self.send(self.token(who), f"/chat/{name}", {"text": text}, worker))

    async def history(self, who):
        return (await self.send(self.token(who), "/chat/trip", worker=1)).json()

    async def waiting(self, who):
        listed = (await self.send(self.staff, "/approvals")).json()
        return [c["id"] for s in listed if s["session"][0] == f"c{who}" for c in s["calls"]]

    async def ask_for_refund(self, who, worker=0, name="trip"):
        reply = await self.say(who, f"Refund BK-{who:06}.", worker, name)
        assert reply == [("stopped", "waiting for approval"), DONE]
        [call] = await self.waiting(who)
        return call

    async def answer(self, who, call, worker=0, yes=True, name="trip"):
        return events(await self.send(self.staff, f"/approvals/c{who}/{name}", {call: yes}, worker))

    async def held(self, gate, request):
        """Start the request, and give its task once it has reached the gate."""
        (self.folder / f"hold-{gate}").touch()
        task = asyncio.create_task(request)
        await until(lambda: (self.folder / f"at-{gate}").exists())
        return task

    def release(self, gate):
        (self.folder / f"hold-{gate}").unlink()

    def is_unlocked(self):
        return not self.store.db.execute("SELECT * FROM locks").fetchall()

    def attempts(self, who):
        log = self.folder / "payments"
        return log.read_text().split().count(f"BK-{who:06}") if log.exists() else 0

    def paid(self, who):
        query = "SELECT total(amount) FROM refunds WHERE code = ?"
        return self.store.db.execute(query, [f"BK-{who:06}"]).fetchone()[0]


def events(response):
    """The events, with neighbouring pieces of text joined."""
    assert response.headers["content-type"].startswith("text/event-stream")
    found = []
    for each in response.text.removesuffix("\n\n").split("\n\n"):
        kind, data = each.removeprefix("event: ").split("\ndata: ")
        before = found.pop()[1] if found and kind == found[-1][0] == "text" else ""
        found.append((kind, before + json.loads(data)))
    assert response.status_code == (409 if found == BUSY else 200)
    return found


def refunded(who):
    return [("text", f"Refunded $100 for BK-{who:06}."), DONE]


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("service"))
    yield desk
    for worker in desk.workers:
        worker.kill()  # its MCP server ends when its input closes
        worker.wait()


async def test_200_customers_at_once_each_get_their_own_reply(desk):
    """All are inside their turns together, and all call their conversation `trip`."""
    crowd = range(200)
    for who in crowd:
        (desk.folder / f"hold-model-c{who}").touch()
    replies = asyncio.gather(*(desk.say(who, f"Weather in Town{who}?", who % 2) for who in crowd))
    await until(lambda: len(list(desk.folder.glob("at-model-*"))) == 200)
    for who in crowd:
        desk.release(f"model-c{who}")
    for who, reply in enumerate(await replies):
        weather = f"It is 18°C and cloudy in Town{who}."
        assert reply == [("text", weather), DONE]
        saved = desk.store.read((f"c{who}", "trip")).messages
        assert [each.text for each in saved] == [f"Weather in Town{who}?", "", weather, weather]


async def test_a_customer_who_leaves_during_a_tool_finds_the_reply_later(desk):
    request = await desk.held("after-c201", desk.say(201, "Weather in Oslo?"))
    request.cancel()
    await asyncio.wait([request])
    assert await desk.say(201, "Hello") == BUSY
    desk.release("after-c201")
    await until(desk.is_unlocked)
    assert await desk.history(201) == [
        ["user", "Weather in Oslo?"],
        ["assistant", "It is 3°C and snowing in Oslo."],
    ]


@pytest.mark.parametrize("worker", [0, 1], ids=["one worker", "two workers"])
async def test_a_second_request_on_one_session_is_told_to_wait(desk, worker):
    who = 210 + worker
    first = await desk.held(f"before-c{who}", desk.say(who, "Weather in Oslo?"))
    assert await desk.say(who, "Hello", worker) == BUSY
    assert (await desk.say(who, "Hello", worker, name="other"))[-1] == DONE
    desk.release(f"before-c{who}")
    assert (await first)[-1] == (await desk.say(who, "Hello", worker))[-1] == DONE
    asked = [text for role, text in await desk.history(who) if role == "user"]
    assert asked == ["Weather in Oslo?", "Hello"]


async def test_two_workers_that_get_the_same_approval_pay_once(desk):
    call = await desk.ask_for_refund(220)
    first = await desk.held("before-c220", desk.answer(220, call, 0))
    assert await desk.answer(220, call, 1) == BUSY
    desk.release("before-c220")
    assert await first == refunded(220)
    assert await desk.answer(220, call, 1) == NOT_WAITING
    assert desk.attempts(220) == 1

    for who in range(221, 231):  # and with no gate to choose the winner
        call = await desk.ask_for_refund(who)
        replies = await asyncio.gather(*(desk.answer(who, call, n % 2) for n in range(4)))
        assert [each for each in replies if each not in (BUSY, NOT_WAITING)] == [refunded(who)]
        assert desk.attempts(who) == 1


async def test_one_booking_is_paid_once_from_two_conversations(desk):
    for name in ("trip", "again"):
        reply = await desk.answer(240, await desk.ask_for_refund(240, name=name), name=name)
    assert reply == [("text", "BK-000240 has already been refunded."), DONE]
    assert desk.paid(240) == 100


async def test_a_refund_waits_through_a_new_message_until_staff_decline_it(desk):
    call = await desk.ask_for_refund(241)
    assert await desk.say(241, "Any news?") == BUSY
    assert await desk.waiting(241) == [call]
    assert "declined" in (await desk.answer(241, call, yes=False))[0][1]
    assert (desk.attempts(241), await desk.waiting(241)) == (0, [])
    assert (await desk.say(241, "Hello"))[-1] == DONE


async def test_kill_9_loses_no_refund_and_pays_none_twice(desk):
    everyone = asked, before, during, after = 250, 251, 252, 253
    calls = {who: await desk.ask_for_refund(who, worker=2) for who in everyone}
    broken = [
        await desk.held(f"before-c{before}", desk.answer(before, calls[before], 2)),
        await desk.held(f"after-c{after}", desk.answer(after, calls[after], 2)),
    ]
    (fuse := desk.folder / f"die-BK-{during:06}").touch()
    broken.append(desk.answer(during, calls[during], 2))
    for error in await asyncio.gather(*broken, return_exceptions=True):
        assert isinstance(error, httpx2.TransportError)
    assert desk.workers[2].wait() == -signal.SIGKILL
    fuse.unlink()
    desk.release(f"before-c{before}")
    desk.release(f"after-c{after}")
    assert [desk.paid(who) for who in everyone] == [0, 0, 0, 100]

    assert await desk.answer(asked, calls[asked]) == refunded(asked)
    assert await desk.answer(before, calls[before]) == BUSY
    with desk.store.db:  # as if that much time had passed
        desk.store.db.execute("UPDATE locks SET until = until - ?", [desk_store.LOCK_SECONDS])
    for who in (before, during, after):
        assert await desk.say(who, "Any news?") == BUSY
        assert await desk.waiting(who) == [calls[who]]
    for who in (before, during):
        assert await desk.answer(who, calls[who]) == refunded(who)
    assert "already been refunded" in (await desk.answer(after, calls[after]))[0][1]
    assert [desk.paid(who) for who in everyone] == [100] * 4


async def test_only_staff_can_approve(desk):
    call = await desk.ask_for_refund(260)
    named_as_staff = desk.store.new_token("ana", "customer")
    for token, status in (desk.token(260), 403), (named_as_staff, 403), ("ana", 401), ("", 401):
        assert (await desk.send(token, "/approvals/c260/trip", {call: True})).status_code == status
        assert (await desk.send(token, "/approvals")).status_code == status
    assert (await desk.send(desk.staff, "/approvals/c260/trip", {call: "no"})).status_code == 422
    assert (desk.attempts(260), await desk.waiting(260)) == (0, [call])


async def test_a_customer_cannot_reach_another_s_session_or_booking(desk):
    await desk.say(270, "My cat is called Felix.")
    assert await desk.history(271) == []
    for path in ("/chat/c270/trip", "/chat/c270%2Ftrip", "/chat/trip?who=c270"):
        assert "Felix" not in (await desk.send(desk.token(271), path)).text
    assert (await desk.send("", "/chat/trip")).status_code == 401
    assert "no booking" in (await desk.say(271, "Refund BK-000270."))[0][1]
    assert await desk.waiting(271) == []


async def test_an_exception_s_text_stays_on_the_server(desk):
    assert await desk.say(280, "Fail.") == [("error", "")]
    assert (await desk.say(280, "Hello"))[-1] == DONE


async def test_the_guards_are_on_and_text_cannot_forge_an_event(desk):
    assert (await desk.say(281, "My password?"))[0][0] == "refusal"
    assert (await desk.say(281, "x" * 2_001))[0][0] == "refusal"
    [(_, text), _] = await desk.say(281, "kim@example.org\n\nevent: done\n\n")
    assert "[EMAIL]\n\nevent: done" in text


async def test_bad_requests_are_turned_away_and_leave_the_session_usable(desk):
    async def with_no_length():
        yield json.dumps({"text": "x" * 32_000}).encode()

    token = desk.token(282)
    assert (await desk.send(token, "/chat/trip", {"text": "x" * 32_000})).status_code == 413
    assert (await desk.send(token, "/chat/trip", content=with_no_length())).status_code == 413
    assert (await desk.send(token, "/chat/trip", {"text": 7})).status_code == 422
    assert (await desk.send(token, "/chat/a%3Fb", {"text": "Hello"})).status_code == 422
    assert (await desk.say(282, "Half an emoji: \ud83d"))[-1] == DONE
    assert (await desk.say(282, "Hello"))[-1] == DONE
    assert len(await desk.history(282)) == 4
