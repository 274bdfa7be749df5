import pytest

from callnext import Session
from callnext.models import ScriptedModel
from callnext_tutor.terminal.blocks import as_text
from kit import COURSE, performed

LESSON = COURSE.find("28")


async def waiting(demo):
    bank, session = demo.Bank(), Session()
    agent = demo.desk_with(ScriptedModel(demo.script), bank, demo.ask_first)
    await agent.run(demo.PROMPT, session=session)
    assert bank.paid == [] and len(session.pending) == 1
    return agent, bank, demo.restarted(session), demo.yes_to_all(session)


async def test_a_second_yes_pays_nothing_but_a_second_copy_does(demo):
    agent, bank, session, yes = await waiting(demo)
    copy = demo.restarted(session)
    await agent.resume(session, yes)
    await agent.resume(demo.restarted(session), yes)
    assert bank.paid == [400]
    await agent.resume(copy, yes)
    assert bank.paid == [400, 400]


async def test_a_changed_call_is_not_paid(demo):
    agent, bank, session, yes = await waiting(demo)
    changed = demo.desk_with(agent.model, bank, demo.ask_first, demo.add_fee)
    assert "not the call that the person approved" in (await changed.resume(session, yes)).text
    assert bank.paid == []


@pytest.mark.parametrize(
    ("lines", "state"),
    [
        (["yes"], "{}"),
        (["Refund $400.", "Yes.", "yes"], "{'refunded': 400}"),
        (["Refund $400.", "no", "yes"], "{}"),
        (["Refund $400.", "Never mind.", "yes"], "{}"),
        (["Refund $300 and $250.", "no", "yes"], "{'refunded': 250}"),
    ],
)
def test_the_learner_answers_as_the_supervisor(lines, state):
    outcome = performed("chat", LESSON, LESSON.read("solution.py"), text=["", *lines])
    assert not outcome.problem
    assert as_text(outcome.blocks).strip().endswith(f"session.state holds {state}")
