import asyncio
from dataclasses import replace

from callnext import Agent, Hooks, Session, ToolCall, ToolResult
from callnext.models import ScriptedModel
from callnext_tutor.helpdesk import HelpDesk

LOOK_FIRST = "Look the booking up with get_booking before you refund it."
LISBON, PORTO, ROME = "BK-104233", "BK-204871", "BK-550912"


async def cancel_seat(code: str):
    return "Done."


async def no_lookups(request, call_next):
    if request.call.name == "get_booking":
        return request.deny("That is not your booking.")
    return await call_next(request)


class Outcome:
    """One run in which the model asks for these (tool, argument) pairs in turn."""

    def __init__(self, work, *asked, session=None, guards=()):
        assert isinstance(work.HOOKS, Hooks), (
            f"HOOKS is {work.HOOKS!r}. It should be Hooks(...), with your functions in its lists."
        )
        desk, calls = HelpDesk(), []
        for name, value in asked:
            key = "city" if name == "get_weather" else "code"
            calls.append(ToolCall(f"call_{len(calls)}", name, {key: value}))
        agent = Agent(
            ScriptedModel(*calls, "Done."), tools=[*desk.tools, cancel_seat]
        )
        agent = work.HOOKS.attach(agent)
        agent = replace(
            agent, tool_middleware=[*agent.tool_middleware, *guards]
        )
        run = agent.run("Refund me.", session=session)
        response = asyncio.run(run)
        self.stopped = response.stop_reason is not None
        self.results = [
            each for each in response.updates if isinstance(each, ToolResult)
        ]
        self.statuses = [result.status for result in self.results]
        self.paid = [code for code, _ in desk.refunds]
        spelt = ", then ".join(f"{name}({value})" for name, value in asked)
        self.sent = f"The model asked for {spelt}."


def expect_look_first(run):
    assert run.results[0].text == LOOK_FIRST, (
        f'{run.sent} It was told "{run.results[0].text}". Deny with LOOK_FIRST.'
    )


def test_denies_a_blind_refund(work):
    """A refund with no lookup is denied, and the run goes on"""
    run = Outcome(work, ("refund", LISBON))
    assert not run.paid, (
        f"{run.sent} The money was paid, and should not have been. Does require_lookup call "
        "ctx.deny(LOOK_FIRST), and is it in HOOKS under before_tool_execution?"
    )
    assert not run.stopped, (
        f"{run.sent} Your hooks stopped the run. The first time, only deny the call, "
        "so that the model can look the booking up."
    )
    expect_look_first(run)


def test_allows_what_was_looked_up(work):
    """Other tools run, and so does a refund after its lookup"""
    lookups = [("get_booking", LISBON), ("get_booking", PORTO)]
    refunds = [("refund", LISBON), ("refund", PORTO)]
    run = Outcome(work, ("get_weather", "Oslo"), *lookups, *refunds)
    assert run.statuses[:3] == ["ok"] * 3, (
        f"{run.sent} The results were {run.statuses}. Only refunds may be denied: "
        "look at ctx.tool_call.name first."
    )
    assert run.paid == [LISBON, PORTO], (
        f"{run.sent} Paid: {run.paid}. Both should be. Is `remember` under "
        'after_tool_execution? Does it test ctx.result.status == "ok", and keep every code in ctx.loop.state?'
    )


def test_each_run_starts_afresh(work):
    """Nothing carries over to the next run, even in the same session"""
    session = Session()
    Outcome(work, ("get_booking", ROME), ("refund", PORTO), session=session)
    run = Outcome(work, ("refund", ROME), session=session)
    assert not run.paid and not run.stopped, (
        f"One run looked up {ROME} and had one denial. The run after it asked only to refund {ROME}. "
        f"Paid: {run.paid}; stopped: {run.stopped}. Expected a first denial. A global or the "
        "session lasts longer than the run. Use ctx.loop.state."
    )
    expect_look_first(run)


def test_needs_the_same_booking(work):
    """Only a successful lookup of that very booking counts"""
    run = Outcome(work, ("get_booking", PORTO), ("refund", ROME))
    assert not run.paid, (
        f"{run.sent} The refund was paid, but the lookup was of another booking. Compare the codes."
    )
    run = Outcome(work, ("cancel_seat", ROME), ("refund", ROME))
    assert not run.paid, (
        f"{run.sent} The refund was paid, with no lookup. Note a code only for get_booking."
    )
    run = Outcome(work, ("get_booking", "BK-999999"), ("refund", "BK-999999"))
    assert not run.stopped, (
        f"{run.sent} Your hooks stopped the run at the first denial. Count the denials."
    )
    assert run.statuses == ["error", "denied"], (
        f"{run.sent} The results were {run.statuses}. The lookup failed, so the refund should "
        'be denied. Note a code only when ctx.result.status is "ok".'
    )
    run = Outcome(
        work, ("get_booking", ROME), ("refund", ROME), guards=[no_lookups]
    )
    assert not run.paid, (
        f'{run.sent} Another guard denied the lookup, and yet the refund was paid. Only "ok" counts.'
    )


def test_stops_at_the_second_denial(work):
    """The second denial stops the run, and the first does not"""
    corrected = [("refund", PORTO), ("get_booking", PORTO), ("refund", PORTO)]
    run = Outcome(work, *corrected)
    assert run.paid == [PORTO] and not run.stopped, (
        f"{run.sent} Paid: {run.paid}; stopped: {run.stopped}. The second refund followed a "
        "lookup, so it should be paid. Count only the refunds that you turn down."
    )
    run = Outcome(work, *corrected[1:], ("refund", ROME))
    assert not run.stopped, (
        f"{run.sent} Your hooks stopped the run, though only the last refund had no lookup. "
        "Count only the refunds that you turn down."
    )
    run = Outcome(work, *corrected, ("refund", ROME), ("get_weather", "Oslo"))
    assert run.stopped and run.paid == [PORTO] and len(run.results) < 5, (
        f"{run.sent} The results were {run.statuses}. {ROME} is the second refund without a "
        "lookup, so call ctx.stop(...) there. Keep the count in ctx.loop.state."
    )
    run = Outcome(work, ("refund", ROME), ("refund", ROME))
    assert run.stopped, (
        f"{run.sent} The run went on. A second refund with no lookup stops it, also when it "
        "is for the same booking. Count the denials, and not the codes."
    )


def test_overlapping_runs(work):
    """Runs that overlap share nothing"""
    desk, looked, done = HelpDesk(), asyncio.Event(), asyncio.Event()

    async def wait():
        looked.set()
        await done.wait()
        return "Done."

    async def serve(prompt, *asked):
        calls = (ToolCall(name, name, arguments) for name, arguments in asked)
        model = ScriptedModel(*calls, "Done.")
        agent = work.HOOKS.attach(Agent(model, tools=[*desk.tools, wait]))
        for update in (await agent.run(prompt)).updates:
            if isinstance(update, ToolResult) and update.call_id == "refund":
                return update.status
        return "stopped"

    async def careful():
        try:
            asked = [
                ("get_booking", booking),
                ("wait", {}),
                ("refund", booking),
            ]
            return await serve("Look first.", *asked)
        finally:
            looked.set()

    async def careless():
        await looked.wait()
        try:
            return await serve("Just pay.", ("refund", booking))
        finally:
            done.set()

    async def both():
        return await asyncio.gather(careful(), careless())

    booking = {"code": ROME}
    first, second = asyncio.run(both())
    assert (first, second) == ("ok", "denied"), (
        f"One run looked up {ROME} and later refunded it. In between, another run asked to refund "
        f"it with no lookup. The first run's refund was {first}, and the other's was {second}. Expected ok and denied. "
        "Both runs share a global, even if you empty it for each run. Use ctx.loop.state."
    )
