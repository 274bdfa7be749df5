"""The same layers behave the same in our runtime and in each framework, however it is called."""

import asyncio
import json
from dataclasses import replace

import pytest

from adapters.desks import PICTURE, RAIN, REFUND, TOOLS, WEATHER, ran
from callnext import ModelError, Refusal, Stop, Text, ToolCall, ToolResult
from callnext import middleware as built_in
from callnext.models import ScriptedModel

REFUSED = {"refused": True, "stop_reason": None}


def causes(error):
    while error is not None:
        yield error
        error = error.__cause__


def noting(log, name):
    async def layer(request, call_next):
        log.append(f"{name} in")
        async for update in call_next(request):
            yield update
        log.append(f"{name} out")

    return layer


def noting_tool(log, name):
    async def layer(request, call_next):
        log.append(f"{name} in")
        result = await call_next(request)
        log.append(f"{name} out")
        return result

    return layer


def test_idle_layers_change_nothing_that_is_sent(foreign_desk, server):
    idle = [noting([], "idle")]
    for options in ({"bare": True}, {"middleware": idle, "model_middleware": idle}):
        server.script(["Let me see.", WEATHER], RAIN)
        agent = foreign_desk(tools=TOOLS, **options)
        assert [agent.say(prompt).text for prompt in ("Weather?", "Sure?")] == [RAIN, RAIN]
    assert server.bodies[3:] == server.bodies[:3]


def test_a_refusal_costs_no_call_and_stays_out_of_the_next_turn(desk, server):
    agent = desk(middleware=[built_in.block_words(["password"], refusal="No.")])
    agent.say("Hello")
    answer = agent.say("What is my password?")
    assert (answer.text, answer.mark, server.model.calls) == ("No.", REFUSED, 1)
    assert "".join(agent.shown) == ("No." if agent.streams else "")
    assert agent.say("Weather?").text == RAIN
    assert server.last() == [("user", "Hello"), ("assistant", RAIN), ("user", "Weather?")]


def test_a_refusal_replaces_the_reply_that_it_interrupts(desk, server):
    async def guard(request, call_next):
        async for update in call_next(request):
            if "SECRET" in getattr(update, "text", ""):
                yield Refusal("No.")
                return
            yield update

    server.script("The code is SECRET today", RAIN)
    agent = desk(middleware=[guard])
    assert agent.say("Code?").text == "No."
    assert "SECRET" not in "".join(agent.shown)
    agent.say("Weather?")
    assert server.last() == [("user", "Weather?")]


def test_each_seam_keeps_its_order_and_fires_as_often_as_ours(desk, server):
    log = []
    server.script(WEATHER, RAIN)
    desk(
        tools=TOOLS,
        middleware=[noting(log, "run A"), noting(log, "run B")],
        model_middleware=[noting(log, "model A"), noting(log, "model B")],
        tool_middleware=[noting_tool(log, "tool A"), noting_tool(log, "tool B")],
    ).say("Weather?")
    model, tool = (
        [f"{s} A in", f"{s} B in", f"{s} B out", f"{s} A out"] for s in ("model", "tool")
    )
    assert log == ["run A in", "run B in", *model, *tool, *model, "run B out", "run A out"]


def test_a_run_layer_can_hold_back_the_whole_run(desk, server):
    seen = []

    async def buffer(request, call_next):
        held = [update async for update in call_next(request)]
        seen.extend(type(update).__name__ for update in held)
        run = request.run
        seen.append((run.iteration, run.model_calls, run.tool_calls, run.usage.total_tokens > 0))
        yield Text("".join(each.text for each in held if isinstance(each, Text)).upper())

    server.script(WEATHER, Text(RAIN))
    assert desk(tools=TOOLS, middleware=[buffer]).say("Weather?").text == RAIN.upper()
    assert seen == ["Usage", "ToolCall", "ToolResult", "Text", "Usage", (2, 2, [WEATHER], True)]


def test_a_run_layer_edits_the_request_once_for_every_call(desk, server):
    def polite(request, call_next):
        return call_next(request.replace(text=request.text + " Please.", max_output_tokens=99))

    server.script(WEATHER, RAIN)
    agent = desk(tools=TOOLS, middleware=[polite])
    agent.say("Weather?")
    assert server.last() == [
        ("user", "Weather? Please."),
        ("assistant", ""),
        ("tool", "rain in Oslo"),
    ]
    assert server.model.last_request.max_output_tokens == 99
    agent.say("Sure?")
    assert [text for role, text in server.last() if role == "user"] == ["Weather?", "Sure? Please."]


def test_redaction_holds_both_ways_and_the_tool_gets_the_real_value(desk, server):
    call = ToolCall("call_1", "weather", {"city": "kim@example.org"})
    server.script(call, [Text("Write to lee@exam"), Text("ple.org today.")])
    agent = desk(
        tools=TOOLS,
        middleware=[built_in.redact_output()],
        model_middleware=[built_in.redact_input()],
    )
    answer = agent.say("I am kim@example.org")
    agent.say("Again", "lee")
    assert answer.text.startswith("Write to ") and answer.text.endswith(" today.")
    assert "@" not in answer.text + "".join(agent.shown) and "kim@" not in json.dumps(server.bodies)
    assert ran == ["kim@example.org"]


def test_text_reaches_the_caller_before_the_model_has_finished(streamed_desk, server):
    agent = streamed_desk(middleware=[built_in.redact_output()])

    async def patient(request):
        yield Text("It is raining in Oslo, and it will go on raining. ")
        while not any(agent.shown):
            await asyncio.sleep(0.001)
        yield Text("Done.")

    server.model = patient
    assert agent.say("Weather?").text == "".join(agent.shown)
    assert agent.shown[0] != "".join(agent.shown)


def test_a_layer_that_stops_reading_keeps_what_it_let_through(desk, server):
    agent = desk(middleware=[built_in.truncate(5, marker="...")])
    assert agent.say("Weather?").text == "It is..."
    agent.say("Again")
    assert server.last()[1] == ("assistant", "It is...")


def test_a_denial_holds_and_the_other_call_runs(desk, server):
    seen = []

    def small(request):
        seen.append(request.call.arguments)
        return "allow" if request.call.arguments["amount"] < 100 else request.deny("Too much.")

    server.script([replace(REFUND, arguments={"amount": "500"}), WEATHER], RAIN)
    policy = built_in.tool_policy({"weather": "allow", "refund": small})
    assert desk(tools=TOOLS, tool_middleware=[policy]).say("Refund me").text == RAIN
    assert (ran, seen) == (["Oslo"], [{"amount": 500, "note": "none"}])
    assert server.last()[2:] == [("tool", "Too much."), ("tool", "rain in Oslo")]


def test_a_tool_layer_can_change_the_call_and_its_result(desk, server):
    async def halve(request, call_next):
        call = replace(request.call, arguments={"amount": 250})
        result = await call_next(request.replace(call=call))
        return ToolResult(f"<{result.text}>")

    server.script(REFUND, RAIN)
    desk(tools=TOOLS, tool_middleware=[halve]).say("Refund me")
    assert (ran, server.last()[-1]) == ([250], ("tool", "<paid 250>"))


@pytest.mark.parametrize("seam", ["middleware", "model_middleware"])
def test_a_tool_that_a_layer_removed_does_not_run(desk, server, seam):
    def no_refunds(request, call_next):
        return call_next(request.replace(tools=[t for t in request.tools if t.name != "refund"]))

    server.script(REFUND, replace(REFUND, id="call_3"), RAIN)
    desk(tools=TOOLS, **{seam: [no_refunds]}).say("Refund me")
    assert [tool.name for tool in server.model.last_request.tools] == ["weather"]
    assert not ran and "no tool named refund" in server.last()[-1][1]


def test_stop_ends_the_run_and_leaves_every_call_answered(desk, server):
    log = []
    server.script([replace(WEATHER, id=f"call_{n}") for n in range(3)], RAIN)
    limit = built_in.limit_tool_calls(1, stop=True)
    agent = desk(tools=TOOLS, middleware=[noting(log, "run")], tool_middleware=[limit])
    answer = agent.say("Weather?")
    assert answer.mark == {"refused": False, "stop_reason": "reached the limit of 1 tool call"}
    assert (ran, server.model.calls, log) == (["Oslo"], 1, ["run in", "run out"])
    assert agent.say("Go on").text == RAIN
    results = sorted(text for role, text in server.last() if role == "tool")
    assert results == ["not run", "not run", "rain in Oslo"]


def test_a_stop_with_nothing_to_show_stays_out_of_the_next_turn(desk, server):
    def tired(request, call_next):
        if "long" in request.text:
            raise Stop("too long")
        return call_next(request)

    agent = desk(model_middleware=[tired])
    answer = agent.say("A long story")
    assert (answer.text, answer.mark["stop_reason"]) == ("", "too long")
    agent.say("Weather?")
    assert server.last() == [("user", "Weather?")]


def test_a_run_layer_that_refuses_a_call_keeps_it_from_running(desk, server):
    async def no_tools(request, call_next):
        async for update in call_next(request):
            if isinstance(update, ToolCall):
                yield Refusal("No.")
                return
            yield update

    server.script(REFUND, RAIN)
    agent = desk(tools=TOOLS, middleware=[no_tools])
    assert (agent.say("Refund me").text, ran) == ("No.", [])
    assert agent.say("Weather?").text == RAIN


@pytest.mark.parametrize("seam", ["model_middleware", "tool_middleware"])
def test_a_layer_that_fails_ends_the_run(desk, server, seam):
    failure, saw = KeyError("policy"), []

    def broken(request, call_next):
        raise failure

    async def audit(request, call_next):
        try:
            async for update in call_next(request):
                yield update
        except KeyError as error:
            saw.append(error)
            raise

    server.script([REFUND, WEATHER], RAIN)
    with pytest.raises(Exception, match=r"policy|KeyError") as caught:
        desk(tools=TOOLS, middleware=[audit], **{seam: [broken]}).say("Refund me")
    assert failure in causes(caught.value) and saw == [failure]
    assert (ran, server.model.calls) == ([], seam == "tool_middleware")


def test_the_prompt_of_a_failed_turn_never_slips_past_a_guard(desk, server):
    def fragile(request, call_next):
        if request.text == "My password":
            raise KeyError("policy")
        return call_next(request)

    agent = desk(middleware=[fragile, built_in.block_words(["password"])])
    with pytest.raises(KeyError):
        agent.say("My password")
    agent.say("Weather?")
    assert agent.say("Weather?").text == RAIN
    assert "password" not in json.dumps(server.bodies)


def test_state_belongs_to_its_run_or_its_conversation(desk):
    async def count(request, call_next):
        state, own = request.session.state, request.run.state
        state["turns"], own["turns"] = state.get("turns", 0) + 1, own.get("turns", 0) + 1
        yield Text(f"{state.get('name')} {state['turns']} {own['turns']}")

    agent = desk(middleware=[count], states={"kim": {"name": "Kim"}})
    answers = [agent.say("Hi", who).text for who in ("kim", "lee", "kim", "lee")]
    assert answers == ["Kim 1 1", "None 1 1", "Kim 2 1", "None 2 1"]


def test_overlapping_runs_do_not_mix(desk, server, wait):
    def reply(request):
        last = request.messages[-1]
        return last.text if last.role == "tool" else ToolCall("c", "weather", {"city": last.text})

    server.script(reply)
    agent = desk(tools=TOOLS, tool_middleware=[built_in.limit_tool_calls(1)])

    async def all_at_once():
        return await asyncio.gather(*(agent.ask(city, city) for city in "ABC"))

    assert [each.text for each in wait(all_at_once())] == [f"rain in {city}" for city in "ABC"]


def test_retry_and_fallback_know_the_failures_that_can_pass(desk, server):
    server.script(ModelError("busy", transient=True))
    layers = [built_in.fallback(ScriptedModel("Backup.")), built_in.retry(2, wait=0)]
    agent = desk(model_middleware=layers)
    assert (agent.say("Weather?").text, server.model.calls) == ("Backup.", 2)
    server.script(ModelError("bad request"))
    with pytest.raises(Exception, match="bad request"):
        agent.say("Weather?")
    assert server.model.calls == 1


def test_a_picture_stays_with_its_rewritten_caption(foreign_desk, server):
    def shout(request, call_next):
        return call_next(request.replace(text=request.text.upper()))

    agent = foreign_desk(middleware=[shout], model_middleware=[built_in.redact_input()])
    agent.say("my ticket, kim@example.org", picture=True)
    agent.say("and now?")
    for sent in map(json.dumps, server.bodies):
        assert sent.count(PICTURE) == 1 and "kim@" not in sent
    assert "MY TICKET" in json.dumps(server.bodies[0])
