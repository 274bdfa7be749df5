"""Each built-in layer does its job in our runtime and in each framework, however it is called."""

import asyncio
import json
from pathlib import Path

import pytest
from pydantic import BaseModel

from adapters.desks import INSTRUCTIONS, RAIN, REFUND, TOOLS, WEATHER, ran
from callnext import LayerError, Text, ToolCall
from callnext import middleware as built_in
from callnext.models import ScriptedModel

KIM = ToolCall("call_1", "weather", {"city": "kim@example.org"})


def test_every_built_in_layer_is_run_in_every_framework():
    names = ("test_behaviour.py", "test_built_ins.py", "test_promises.py")
    suite = "".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)
    assert [name for name in built_in.__all__ if f"built_in.{name}(" not in suite] == ["traced"]


def test_a_built_in_on_the_wrong_seam_fails_when_the_agent_is_made(desk):
    for seam, layer, right in [
        ("middleware", built_in.redact_input(), "model"),
        ("model_middleware", built_in.redact_output(), "run"),
        ("middleware", built_in.limit_tool_calls(4), "tool"),
    ]:
        with pytest.raises(LayerError, match=f"works on the {right} seam"):
            desk(**{seam: [layer]})


def test_limit_input_measures_this_turn_alone(desk, server):
    agent = desk(middleware=[built_in.limit_input(10, refusal="Too long.")])
    answers = [agent.say(prompt).text for prompt in ("Weather?", "x" * 11, "Weather?")]
    assert (answers, server.model.calls) == ([RAIN, "Too long.", RAIN], 2)


def test_a_judge_of_the_input_decides_before_the_model_is_called(desk, server):
    judge = built_in.judge(ScriptedModel("BLOCK", "ALLOW"), "Travel only.", refusal="No.")
    agent = desk(middleware=[judge])
    assert [agent.say(prompt).text for prompt in ("Poem?", "Weather?")] == ["No.", RAIN]
    assert (server.model.calls, server.last()) == (1, [("user", "Weather?")])


def test_a_judge_of_the_output_lets_nothing_out_of_a_run_that_it_blocks(desk, server):
    verdicts = ScriptedModel("BLOCK", "ALLOW")
    server.script(KIM, "It is SECRET.", RAIN)
    judge = built_in.judge(verdicts, "No secrets.", on="output", refusal="No.")
    agent = desk(tools=TOOLS, middleware=[judge])
    assert (agent.say("Weather?").text, ran) == ("No.", ["kim@example.org"])
    assert server.last()[-1] == ("tool", "rain in kim@example.org")
    assert "SECRET" not in "".join(agent.given) and "kim@" not in "".join(agent.given)
    assert agent.say("And now?").text == RAIN


def test_redact_output_hides_calls_and_results_from_the_caller_alone(desk, server):
    server.script(KIM, RAIN)
    agent = desk(tools=TOOLS, middleware=[built_in.redact_output()])
    for prompt in ("Weather?", "Sure?"):
        assert agent.say(prompt).text == RAIN
        _, _, call, result, *_ = server.model.last_request.messages
        assert (call.tool_calls, result.text) == ((KIM,), "rain in kim@example.org")
    given = "".join(agent.given)
    assert "rain in [EMAIL]" in given and "kim@" not in given
    assert ran == ["kim@example.org"]


def test_a_hidden_argument_may_be_a_number_or_part_of_an_object(desk, server):
    class Payer(BaseModel):
        email: str
        title: str = "Dr"

    def pay(card: int) -> str:
        """Pay."""
        ran.append(card)
        return "paid"

    def bill(payer: Payer) -> str:
        """Send a bill."""
        ran.append(Payer.model_validate(payer).email)
        return "sent"

    calls = [ToolCall("1", "pay", {"card": 4111111111111111})]
    calls.append(ToolCall("2", "bill", {"payer": {"email": "kim@example.org"}}))
    server.script(calls, RAIN)
    agent = desk(tools=[pay, bill], middleware=[built_in.redact_output()])
    agent.say("Pay")
    assert set(ran) == {4111111111111111, "kim@example.org"}
    assert "41111111" not in "".join(agent.given) and "kim@" not in "".join(agent.given)


def test_a_call_that_cannot_be_read_never_runs_and_is_redacted_too(desk, server):
    server.script([ToolCall("1", "weather", {}, '{"city": "kim@example.org'), WEATHER], RAIN)
    agent = desk(tools=TOOLS, middleware=[built_in.redact_output()])
    assert (agent.say("Weather?").text, ran) == (RAIN, ["Oslo"])
    assert "kim@" not in "".join(agent.given)


def test_a_call_id_that_is_used_again_does_not_mix_two_turns(desk, server):
    server.script(KIM, RAIN, ToolCall(KIM.id, "weather", {"city": "lee@example.org"}), RAIN)
    agent = desk(tools=TOOLS, middleware=[built_in.redact_output()])
    agent.say("Kim?")
    agent.say("Lee?")
    results = [text for role, text in server.last() if role == "tool"]
    assert results == ["rain in kim@example.org", "rain in lee@example.org"]


def test_redact_input_keeps_the_instructions_and_denies_a_bare_marker(desk, server):
    server.script(ToolCall("call_1", "weather", {"city": "[EMAIL]"}), RAIN)
    desk(tools=TOOLS, model_middleware=[built_in.redact_input()]).say("I am kim@example.org")
    assert server.model.last_request.messages[0].text == INSTRUCTIONS
    assert server.last()[0] == ("user", "I am [EMAIL]")
    assert not ran and "stands for hidden data" in server.last()[-1][1]


def test_restore_gives_the_real_value_to_the_tool_and_to_nobody_else(desk, server):
    server.script(RAIN, ToolCall("call_1", "weather", {"city": "[EMAIL_2]"}), RAIN)
    layers = {"model_middleware": [built_in.redact_input(restore=["weather"])]}
    agent = desk(tools=TOOLS, middleware=[built_in.redact_output()], **layers)
    agent.say("I am not kim@example.org")
    agent.say("I am lee@example.org")
    assert (ran, server.last()[-1]) == (["lee@example.org"], ("tool", "rain in [EMAIL_2]"))
    assert "lee@" not in json.dumps(server.bodies) and "in lee@" not in "".join(agent.given)


def test_compact_summarises_old_turns_once(desk, server):
    summariser = ScriptedModel("Kim asked about rain.")
    agent = desk(model_middleware=[built_in.compact(300, summariser)])
    for turn in range(5):
        agent.say(f"Turn {turn}. " + "word " * 50)
    calls = summariser.calls
    agent.say("Sure?")
    sent = " ".join(text for _, text in server.last())
    assert "Kim asked about rain." in sent and "Turn 1." not in sent and sent.endswith("Sure?")
    assert summariser.calls == calls > 0


def test_token_budget_ends_a_run_that_goes_round_and_round(desk, server):
    server.script(WEATHER)
    answer = desk(tools=TOOLS, model_middleware=[built_in.token_budget(500)]).say("Weather?")
    assert "budget of 500" in answer.mark["stop_reason"] and 1 < server.model.calls < 6


@pytest.mark.parametrize("seam", ["middleware", "model_middleware"])
def test_timeout_turns_a_silent_model_over_to_fallback(desk, server, seam):
    async def silent(request):
        await asyncio.sleep(2)
        yield Text("Late.")

    server.model = silent
    layers = [built_in.fallback(ScriptedModel("Backup.")), built_in.timeout(0.02)]
    assert desk(**{seam: layers}).say("Weather?").text == "Backup."


def test_require_approval_runs_only_what_a_person_allows(desk, server):
    server.script([REFUND, ToolCall("call_3", "refund", {"amount": 5}), WEATHER], RAIN)
    approval = built_in.require_approval(
        unless=["weather"], ask=lambda request: request.call.arguments["amount"] == 5
    )
    desk(tools=TOOLS, tool_middleware=[approval]).say("Refund me")
    assert set(ran) == {5, "Oslo"} and "needs approval" in server.last()[2][1]
