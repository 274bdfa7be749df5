import asyncio

from callnext import Agent, Session, Tool, ToolCall, ToolResult, compose_tools
from callnext.models import ScriptedModel
from callnext.testing import FakeToolNext, tool_request_for
from callnext_tutor.checking import rules

LISBON = ("get_booking", "BK-104233")
PORTO = ("get_booking", "BK-204871")
OSLO = ("get_weather", "Oslo")
REFUND = ("refund", "BK-104233")
MAIL = ("send_mail", "kim")


def play(work, *calls, failing=(), session=None, failure="error"):
    """Make the calls in one run. Each tool that runs says how many have run, itself included."""
    ran = []

    def tool(name):
        async def function(about: str):
            ran.append((name, about))
            status = failure if len(ran) in failing else "ok"
            return ToolResult(f"result {len(ran)}", status)

        return Tool(function, name)

    asks = [
        ToolCall(f"call_{at}", name, {"about": about})
        for at, (name, about) in enumerate(calls)
    ]
    agent = Agent(
        ScriptedModel(*asks, "Done."),
        tools=[tool(name) for name in dict(calls)],
        tool_middleware=[work.cache_reads],
    )
    updates = asyncio.run(agent.run("Go.", session=session)).updates
    return ran, [each.text for each in updates if isinstance(each, ToolResult)]


def spelt(calls):
    return ", ".join(f"{name}({about})" for name, about in calls) or "nothing"


def test_repeat_is_remembered(work):
    """A repeated read gets the first result, and the tool runs once"""
    for call, times in (LISBON, 2), (OSLO, 3):
        ran, results = play(work, *[call] * times)
        assert ran == [call], (
            f"The model asked for {spelt([call])} {times} times, and the tool ran {len(ran)} times. "
            "Expected once. Is your cache stored in request.run.state? .setdefault stores it, and "
            ".get does not. Does your key leave out the call's id, which is new each time?"
        )
        assert results == ["result 1"] * times, (
            f'{spelt([call])} gave "result 1". Asked {times} times, the model got {results}. '
            "Return the ToolResult that `call_next` gave you."
        )


def test_runs_share_nothing(work):
    """One run never gets another run's result"""
    play(work, LISBON, session=(session := Session()))
    ran, _ = play(work, LISBON, session=session)
    assert ran == [LISBON], (
        f"Two runs of one session each asked for {spelt([LISBON])}. In the second, what ran: "
        f"{spelt(ran)}. Expected the tool to run once in each. A global, or the session's state, "
        "outlives the run, so keep the cache in request.run.state."
    )


def test_different_calls_differ(work):
    """Another tool or other arguments make another call"""
    calls = [LISBON, PORTO, ("get_weather", "BK-104233")]
    ran, results = play(work, *calls, LISBON, PORTO)
    assert ran == calls and results[3:] == results[:2], (
        f"The model asked for {spelt(calls)}, and then the first two again. What ran: "
        f"{spelt(ran)}. The model got {results}. Expected each to run once and keep its own "
        "result. Is your key made of both the name and the arguments?"
    )


def test_other_tools_always_run(work):
    """A tool that is not read-only runs every time"""
    for call in (REFUND, MAIL):
        ran, _ = play(work, call, call)
        assert len(ran) == 2, (
            f"The model asked for {spelt([call])} twice. What ran: {spelt(ran)}. "
            "Expected both to run. Cache only the names in READ_ONLY."
        )


def test_errors_are_not_remembered(work):
    """A read that failed is tried again"""
    for status in ("error", "denied"):
        _, results = play(work, OSLO, OSLO, OSLO, failing=[1], failure=status)
        assert results == ["result 1", "result 2", "result 2"], (
            f'The model asked for {spelt([OSLO])} three times. The first try had the status "{status}", '
            f"and it got {results}. Expected the second try to run, and to be remembered. A failure "
            'raises nothing in your layer, so test that result.status is "ok".'
        )


def test_a_write_empties_the_cache(work):
    """After any other tool, a read runs again"""
    for write, failing, advice in (
        (
            REFUND,
            [],
            ". `cache = {}` would change only a local name, so use .clear().",
        ),
        (MAIL, [], ", as for every tool outside READ_ONLY."),
        (REFUND, [3], ", even if it fails."),
    ):
        calls = [LISBON, OSLO, write, LISBON, OSLO]
        ran, _ = play(work, *calls, OSLO, failing=failing)
        assert ran == calls, (
            f"The model asked for: {spelt([*calls, OSLO])}\nWhat ran: {spelt(ran)}\n"
            f"Expected: {spelt(calls)}\nForget what you remembered when {write[0]} is called{advice}"
        )


def test_leaves_other_state_alone(work):
    """What other layers keep in the run's state is left alone"""
    request = tool_request_for("refund", {"about": "BK-104233"})
    request.run.state["theirs"] = 1
    asyncio.run(compose_tools([work.cache_reads], FakeToolNext())(request))
    assert "theirs" in request.run.state, (
        "Another layer had a key in request.run.state, and after a refund it was gone. "
        "All layers share that dict, so keep your cache under one key, and clear only that."
    )


def test_passes_things_on(work):
    """Results and exceptions from `call_next` come back unchanged"""
    for name in ("get_booking", "refund"):
        for status in ("ok", "error"):
            result = ToolResult("As the tool gave it.", status, "call_1")
            stack = compose_tools([work.cache_reads], FakeToolNext(result))
            got = asyncio.run(
                stack(tool_request_for(name, {"about": "BK-104233"}))
            )
            assert (got.text, got.status) == (result.text, status), (
                f"Called {name}. `call_next` gave {result}, and your layer returned {got}. "
                "Return the result as it came."
            )
        request = tool_request_for(name, {"about": "BK-104233"})
        rules.passes_tool_errors_on(work.cache_reads, request)
