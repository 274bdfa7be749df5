"""The trace and the debugger tell what happened in a run that a person's answer resumed."""

from callnext import Agent, Session, ToolCall
from callnext.middleware import require_approval, truncate
from callnext.models import ScriptedModel
from callnext_tutor.demo import watched
from callnext_tutor.terminal.blocks import as_text
from kit import COURSE, performed

LESSON = COURSE.find("28")
RIGHT = LESSON.read("solution.py")
CALL = 'refund(code="BK-104233", amount=400)'


def last_run(source, *answers):
    outcome = performed("chat", LESSON, source, text=["", "Refund $400.", *answers], debug=True)
    trace = " ".join(as_text(outcome.blocks).split()).rpartition("(resume) ")[2]
    return trace, " ".join(moment.sentence for moment in outcome.replay.moments)


def test_a_yes_shows_the_layers_the_tool_and_the_model():
    trace, story = last_run(RIGHT, "yes")
    assert trace.startswith(f"yes to {CALL} ┌ large_refunds │ ■ {CALL}")
    assert "└ large_refunds ● model" in trace
    assert story.startswith(f"The run is resumed at the agent loop, with yes to {CALL}.")
    assert "`large_refunds` passes the call to `refund`" in story


def test_a_layer_that_defers_again_is_not_said_to_call_the_tool():
    trace, story = last_run(RIGHT.replace(" and not request.resumed", ""), "yes")
    assert "deferred an approved call, so the runtime passed it on" in trace
    assert "the runtime passes the call to `refund`" in story
    assert "`large_refunds` passes the call" not in story


def test_a_no_is_a_denial_and_a_second_answer_reaches_no_model():
    assert last_run(RIGHT, "no")[0].startswith(f"no to {CALL} · no tool ran denied:")
    trace, _ = last_run(RIGHT, "yes", "yes")
    assert "no call is waiting" in trace and "●" not in trace


async def test_run_layers_stand_around_a_resumed_run(capsys):
    async def pay():
        return "Paid."

    model, session = ScriptedModel(ToolCall("a", "pay", {}), "Done."), Session()
    layers = {"middleware": [truncate(99)], "tool_middleware": [require_approval(later=True)]}
    agent = Agent(model, tools=[pay], **layers)
    await agent.run("Pay.", session=session)
    with watched(agent) as agent:
        await agent.resume(session, {"a": True})
    trace = " ".join(capsys.readouterr().out.split())
    assert "(resume) yes to pay() ┌ truncate" in trace and '│ │ ■ pay() "Paid."' in trace
