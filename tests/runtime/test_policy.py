import asyncio
import os
import select
import subprocess
import sys
from dataclasses import replace

import pytest

from callnext import Agent, Session, Stop, ToolCall, name_of
from callnext.middleware import require_approval, tool_policy
from callnext.models import ScriptedModel

READ, DELETE = ("read", {"path": "a"}), ("delete", {"path": "a"})


class Desk:
    """An agent whose model asks for these calls in one reply. Its tools only take notes."""

    def __init__(self, calls, *layers):
        self.ran, self.session = [], Session()
        calls = [ToolCall(f"c{at}", *call) for at, call in enumerate(calls)]
        self.model = ScriptedModel(calls, "Done.")
        self.agent = Agent(self.model, tools=[self.read, self.delete], tool_middleware=layers)

    async def read(self, path: str):
        self.ran.append(f"read {path}")

    async def delete(self, path: str, force: bool = False):
        self.ran.append(f"delete {path}")

    async def run(self):
        self.response = await self.agent.run("Go", session=self.session)
        self.results = [message for message in self.session.messages if message.role == "tool"]
        return [result.status for result in self.results]


def rewrite(name, arguments):
    async def layer(request, call_next):
        call = replace(request.call, name=name, arguments=arguments)
        return await call_next(request.replace(call=call))

    return layer


async def edit_in_place(request, call_next):
    request.call.arguments["path"] = "b"
    return await call_next(request)


@pytest.mark.parametrize("rules", [{"read": "allow", "delete": "deny"}, {"read": "allow"}])
async def test_a_denied_or_unlisted_call_is_saved_as_denied_and_its_siblings_run(rules):
    desk = Desk([READ, DELETE, READ], tool_policy(rules))
    assert await desk.run() == ["ok", "denied", "ok"]
    assert (desk.ran, desk.response.text) == (["read a", "read a"], "Done.")


async def test_the_default_can_be_changed():
    desk = Desk([READ, DELETE], tool_policy({"delete": "deny"}, default="allow"))
    assert await desk.run() == ["ok", "denied"]


@pytest.mark.parametrize("force", [True, "yes", 1])
@pytest.mark.parametrize("rewritten", [False, True])
async def test_a_rule_sees_the_arguments_as_the_tool_will(force, rewritten):
    async def rule(request):
        return request.deny("No force.") if request.call.arguments["force"] is True else "allow"

    call = ("delete", {"path": "a", "force": force})
    desk = Desk(
        [DELETE if rewritten else call],
        *[rewrite(*call)] * rewritten,
        tool_policy({"delete": rule}),
    )
    assert await desk.run() == ["denied"]
    assert (desk.ran, desk.results[0].text) == ([], "No force.")
    assert await Desk([DELETE], tool_policy({"delete": rule})).run() == ["ok"]


@pytest.mark.parametrize(
    "guard", [tool_policy({"read": "allow"}), require_approval(ask=lambda _: True)]
)
@pytest.mark.parametrize("inner", [rewrite(*DELETE), rewrite("read", {"path": "b"}), edit_in_place])
async def test_a_call_changed_after_its_verdict_does_not_run(guard, inner):
    desk = Desk([READ], guard, inner)
    assert (await desk.run(), desk.ran) == (["denied"], [])


async def test_a_call_changed_before_its_verdict_is_judged_as_changed():
    desk = Desk([READ], rewrite(*DELETE), tool_policy({"read": "allow"}))
    assert (await desk.run(), desk.ran) == (["denied"], [])


@pytest.mark.parametrize(
    "command", ["rm -rf /", "rm -r -f /", "rm --recursive --force /", "ls; rm -fr /"]
)
async def test_an_allow_list_holds_for_every_spelling(command):
    rule = {"read": lambda request: "allow" if request.call.arguments["path"] == "ls" else "deny"}
    desk = Desk([("read", {"path": command}), ("read", {"path": "ls"})], tool_policy(rule))
    assert (await desk.run(), desk.ran) == (["denied", "ok"], ["read ls"])


async def test_a_rule_can_stop_the_run_and_the_session_goes_on():
    def rule(request):
        raise Stop("no deleting")

    desk = Desk([READ, DELETE, READ], tool_policy({"read": "allow", "delete": rule}))
    assert await desk.run() == ["ok", "cancelled", "cancelled"]
    assert (desk.response.stop_reason, desk.model.calls) == ("no deleting", 1)
    assert (await desk.agent.run("Continue", session=desk.session)).text == "Done."


@pytest.mark.parametrize(
    ("guard", "error"),
    [
        (tool_policy({"read": lambda request: request.call.arguments["nope"]}), KeyError),
        (tool_policy({"read": lambda request: None}), TypeError),
        (tool_policy({"read": lambda request: True}), TypeError),
        (tool_policy({"read": lambda request: "Allow"}), TypeError),
        (require_approval(ask=lambda request: 1 / 0), ZeroDivisionError),
    ],
)
async def test_a_guard_that_fails_ends_the_run(guard, error):
    desk = Desk([READ], guard)
    with pytest.raises(error):
        await desk.run()
    assert (desk.ran, desk.model.calls) == ([], 1)


@pytest.mark.parametrize("answer", [True, False, None, "no", "yes", 1])
async def test_only_true_approves_and_the_tool_waits_for_it(answer):
    async def ask(request):
        await asyncio.sleep(0.001)
        asked.append((request.call.name, list(desk.ran)))
        return answer

    asked, desk = [], Desk([READ, DELETE], require_approval(unless=["read"], ask=ask))
    assert await desk.run() == ["ok", "ok" if answer is True else "denied"]
    assert asked == [("delete", ["read a"])]


async def test_no_answer_means_no():
    async def away(request):
        await asyncio.Future()

    desk = Desk([DELETE], tool_policy({"delete": "ask"}, ask=away, timeout=0.01))
    assert (await desk.run(), desk.ran) == (["denied"], [])
    assert "in time" in desk.results[0].text


async def test_no_terminal_means_no(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert await Desk([DELETE], require_approval()).run() == ["denied"]


@pytest.mark.parametrize(
    "build",
    [
        lambda: tool_policy(["read"]),
        lambda: tool_policy({print: "allow"}),
        lambda: tool_policy({"read": "alow"}),
        lambda: tool_policy({"read": True}),
        lambda: tool_policy({}, default="yes"),
        lambda: tool_policy({}, ask=True),
        lambda: require_approval(timeout=0),
        lambda: require_approval(unless="read"),
    ],
)
def test_bad_settings_fail_when_the_layer_is_built(build):
    with pytest.raises((TypeError, ValueError)):
        build()


def test_they_have_their_public_names():
    assert name_of(require_approval()) == "require_approval"
    assert name_of(tool_policy({})) == "tool_policy"


CHAT = r"""
import asyncio, sys
from callnext.middleware import require_approval
from callnext.testing import FakeToolNext, tool_request_for

class Sly:
    def __repr__(self):
        return "\x1b]0;title\x07\u202e"

async def ask(seconds, runs):
    request = tool_request_for("refund", {"note": "\x1b[31mred\r", "other": Sly()})
    layer = require_approval(timeout=seconds)
    results = await asyncio.gather(*(layer(request, FakeToolNext()) for _ in range(runs)))
    print(*(result.status for result in results), file=sys.stderr, end=".\n")

while line := input():
    print(f"chat got {line}", file=sys.stderr)
    seconds, runs = line.split()
    asyncio.run(ask(float(seconds), int(runs)))
"""


@pytest.fixture(scope="module")
def terminal():
    """A chat on a real terminal. Type some keys, and get what is shown up to the given words."""
    ours, theirs = pytest.importorskip("pty").openpty()
    env = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    streams = {"stdin": theirs, "stdout": subprocess.DEVNULL, "stderr": theirs}
    chat = subprocess.Popen([sys.executable, "-c", CHAT], env=env, **streams)

    def type_keys(keys, until):
        os.write(ours, keys.encode())
        shown = b""
        while until.encode() not in shown:
            assert select.select([ours], [], [], 20)[0], shown
            shown += os.read(ours, 1)
        return shown.decode()

    yield type_keys
    chat.kill()
    chat.wait()
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ("y\r", "ok"),
        (" YES\r", "ok"),
        ("\r", "denied"),
        ("yesterday\r", "denied"),
        ("\x04", "denied"),
    ],
)
def test_the_terminal_shows_inert_arguments_and_takes_an_answer(terminal, keys, status):
    shown = terminal("30 1\n", "[y/N]")
    assert r"note = '\x1b[31mred\r'" in shown and r"other = \x1b]0;title\x07\u202e" in shown
    assert terminal(keys, ".\r\n").endswith(f"{status}.\r\n")


def test_an_unanswered_question_leaves_the_next_line_to_the_chat(terminal):
    terminal("0.2 1\n", "denied.")
    terminal("30 1\n", "chat got 30 1")
    terminal("", "[y/N]")
    assert terminal("y\r", ".\r\n").endswith("ok.\r\n")


def test_a_yes_typed_early_answers_nothing_and_overlapping_questions_take_turns(terminal):
    terminal("30 2\ny\n", "[y/N]")
    terminal("n\ry\r", "asks to run")
    terminal("", "[y/N]")
    assert terminal("n\r", ".\r\n").endswith("denied denied.\r\n")
