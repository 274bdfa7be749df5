import asyncio
from contextlib import suppress

from callnext import Agent, ModelError
from callnext.clock import now, run_on_fake_clock
from callnext.models import ScriptedModel
from callnext.testing import FakeNext, run_layer
from callnext_tutor.checking import rules
from callnext_tutor.helpdesk import HelpDesk, help_desk

BUSY = ModelError("The provider is busy.", transient=True)


def test_paid_twice(work):
    """The customer gets an answer, and one refund"""
    desk, model = HelpDesk(), ScriptedModel(help_desk, BUSY, help_desk)
    answered = False
    with suppress(ModelError):
        asyncio.run(
            work.build_agent(model, desk.tools).run("Refund BK-104233.")
        )
        answered = True
    assert answered, (
        'Sent "Refund BK-104233.". The provider was busy once, and the customer got that error. '
        "Keep `hasty`, but put it on another seam."
    )
    assert len(desk.refunds) == 1, (
        f'Sent "Refund BK-104233.". It was paid {len(desk.refunds)} times. The second try began '
        "from the customer's message, so the model did not know about the first refund."
    )


def counts(work, error):
    before = len(work.FAILURES)
    with suppress(type(error)):
        run_layer(work.count, "Hello", FakeNext(error))
    return len(work.FAILURES) > before


def test_which_count__failures(work):
    """A busy provider and a timeout both count"""
    for error in (BUSY, TimeoutError()):
        assert counts(work, error), (
            f"`call_next` raised {type(error).__name__}, and it was not counted. "
            "`except A or B` catches only A. To catch both, write `except (A, B)`."
        )


def test_which_count__others(work):
    """Other errors do not count, and reach the caller"""
    for error in (ModelError("The prompt is too long."), KeyError("a bug")):
        assert not counts(work, error), (
            f"`call_next` raised {error!r}, which is not transient. It was counted."
        )
    rules.passes_errors_on(work.count, "Hello")


def test_rest(work):
    """After a failure, the layer refuses for 30 seconds"""
    model = ScriptedModel(BUSY, "Hello.")
    agent = Agent(model, model_middleware=[work.Rester()])

    async def three_customers():
        await asyncio.sleep(1000)
        with suppress(ModelError):
            await agent.run("First")
        waited = now() - 1000
        await asyncio.sleep(29)
        second = await agent.run("Second")
        assert not waited, (
            f"The first customer waited {waited:g} seconds for her error. A sleep holds up only "
            "the run that failed. Write down when the rest ends, for the other runs."
        )
        assert second.refused, (
            'A call failed when now() was 1000. At 1029, "Second" reached the model. '
            "`self.rest_until` should be the time at which the rest ends."
        )
        await asyncio.sleep(2)
        assert not (await agent.run("Third")).refused, (
            'A call failed when now() was 1000. At 1031, "Third" was still refused.'
        )

    run_on_fake_clock(three_customers())
