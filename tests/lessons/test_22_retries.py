import pytest

from callnext import Agent, ModelError
from callnext.clock import run_on_fake_clock
from callnext.models import ScriptedModel
from callnext.testing import FakeNext
from callnext_tutor.helpdesk import HelpDesk, help_desk
from kit import COURSE, judged, performed

LESSON = COURSE.find("22")
BUSY = ModelError("busy", transient=True)


@pytest.mark.parametrize(
    ("reply", "calls"), [([BUSY], 3), (["The to", BUSY], 1), ([ModelError("wrong key")], 1)]
)
def test_try_again_gives_up_for_three_reasons(demo, reply, calls):
    fake = FakeNext(*reply)
    with pytest.raises(ModelError):
        run_on_fake_clock(demo.build_agent(fake).run("Hello"))
    assert fake.calls == calls


def test_the_backup_answers_for_a_stuck_model(demo):
    agent = demo.with_backup(demo.stuck, FakeNext("Hello."))
    assert run_on_fake_clock(agent.run("Hi")).text == "Hello."


@pytest.mark.parametrize(("seam", "refunds"), [("middleware", 2), ("model_middleware", 1)])
async def test_the_seam_decides_how_often_a_refund_is_paid(demo, seam, refunds):
    desk, model = HelpDesk(), ScriptedModel(help_desk, BUSY, help_desk)
    await Agent(model, tools=desk.tools, **{seam: [demo.hasty]}).run("Refund BK-104233.")
    assert len(desk.refunds) == refunds


@pytest.mark.parametrize("slip", ["ModelError or TimeoutError", "TimeoutError or ModelError"])
def test_an_or_in_an_except_is_named(slip):
    answer = LESSON.read("solution.py").replace("(ModelError, TimeoutError)", slip)
    assert f"`except {slip}` catches only one" in judged(LESSON, answer).results[0].message


@pytest.mark.parametrize(("last", "rests"), [("Wait 29", True), ("Wait 31", False)])
def test_the_chats_clock_lasts_from_prompt_to_prompt(last, rests):
    prompts = ["Wait 100 for the outage", last]
    outcome = performed("chat", LESSON, LESSON.read("solution.py"), text=prompts)
    assert ("having trouble" in repr(outcome.blocks)) == rests
