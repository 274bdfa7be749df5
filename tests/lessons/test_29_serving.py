"""The parts of the service, in this process. tests/service has the whole, over real HTTP."""

import asyncio

import desk_store
import pytest
from desk_api import event, mcp_tool, turn
from desk_store import Busy, Store
from mcp import Client
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from callnext import Agent, Session, SessionError, ToolCall
from callnext.clock import now, run_on_fake_clock
from callnext.models import ScriptedModel

KEY = ("kim", "trip")


@pytest.fixture
def store():
    return Store(":memory:")


@pytest.mark.parametrize(("who", "waits"), [("kim", True), ("omar", False)])
async def test_only_the_owner_s_refund_reaches_staff(demo, who, waits):
    model = ScriptedModel(ToolCall("c1", "refund", {"code": "BK-104233"}), "Sorry.")
    session = Session(state={"customer": who})
    response = await demo.build_agent(model).run("Refund it.", session=session)
    assert bool(response.pending) == waits


def test_a_worker_that_outlives_its_lock_cannot_overwrite_a_later_turn(store, monkeypatch):
    with pytest.raises(TimeoutError), store.open(KEY) as late:
        late.state["by"] = "late"
        with pytest.raises(Busy), store.open(KEY):
            pass
        later = desk_store.time.time() + desk_store.LOCK_SECONDS + 1
        monkeypatch.setattr(desk_store.time, "time", lambda: later)
        with store.open(KEY) as session:
            session.state["by"] = "later"
    assert store.read(KEY).state == {"by": "later"}


def test_a_damaged_session_is_neither_overwritten_nor_left_locked(store):
    with store.open(KEY):
        pass
    with store.db:
        store.db.execute("UPDATE sessions SET data = '{}'")
    for _ in range(2):
        with pytest.raises(SessionError), store.open(KEY):
            pass


def test_a_turn_ends_before_its_lock_does(demo, store):
    """The worst case: a tool starts just before the time limit, and hangs."""

    async def get_weather():
        await asyncio.sleep(3600)

    async def model(request):
        await asyncio.sleep(44.9)
        yield ToolCall("c1", "get_weather", {})

    async def timed():
        agent = demo.desk(model, store, [get_weather])
        await turn(store, KEY, lambda session: agent.stream("Hi", session=session), sent.append)
        return now()

    sent = []
    assert 45 < run_on_fake_clock(timed()) < desk_store.LOCK_SECONDS
    assert sent == [event("error"), ""]
    assert "unknown" in store.read(KEY).messages[-1].text


def test_the_database_holds_no_token(store):
    token = store.new_token("kim", "customer")
    assert store.user(token) == ("kim", "customer") and store.user("") == ("", "")
    assert token not in "".join(store.db.iterdump())


async def test_an_mcp_tool_s_arguments_are_checked_and_its_errors_are_hidden():
    server, asked = MCPServer("test"), []

    @server.tool()
    async def look_up(city: str) -> str:
        asked.append(city)
        raise ToolError("hunter2")

    calls = [ToolCall("a", "look_up", {"city": 7}), ToolCall("b", "look_up", {"city": "Oslo"})]
    async with Client(server) as client:
        tools = [mcp_tool(client, each) for each in (await client.list_tools()).tools]
        await Agent(model := ScriptedModel(calls, "Sorry."), tools=tools).run("Hi")
    wrong, failed = model.last_request.messages[-2:]
    assert asked == ["Oslo"] and wrong.text.startswith("Wrong arguments")
    assert failed.text == "look_up failed with RuntimeError."
