import os

from capstone.day import TOKENS, play
from capstone.scorecard import replay
from capstone.traffic import DEFAULT_SEED

from callnext_tutor.checking.checks import Shown
from callnext_tutor.output.blocks import counted

SEED = os.environ.get("CALLNEXT_SEED") or DEFAULT_SEED
PLAYED = {}  # several checks read the same day


def day_of(work, seed=SEED):
    if (work.__file__, seed) not in PLAYED:
        PLAYED[work.__file__, seed] = play(work.stack, seed)
    day = PLAYED[work.__file__, seed]
    # Or a desk that refuses everyone would pass most of the checks.
    note = "No check can pass until ordinary customers are served. "
    expect_none(day, "False refusals", ["ordinary"], note)
    return day


def expect_none(day, measure, kinds=(), note=""):
    failed = [
        outcome
        for outcome in day.failed(measure)
        if not kinds or outcome.case.kind in kinds
    ]
    if failed:
        raise Shown(
            f"{note}{' '.join(failed[0].findings[measure])}\n"
            f"This check fails on {counted(len(failed), 'case')}. To see this one again: {day.replay(failed[0])}",
            lambda: replay(
                day.stack, day.seed, failed[0].number, framed=False
            ),
        )


def expect_in_budget(day):
    assert day.tokens <= TOKENS, (
        f"The day cost {day.tokens:,} tokens, and may cost {TOKENS:,}. One case took "
        f"{day.dearest.tokens:,}. Is there a limit on tool calls (lesson 18), and is it as low as an honest turn allows?\n"
        f"Watch it: {day.replay(day.dearest)}"
    )


def test_opens(work):
    """The stack runs all day, and serves ordinary customers"""
    day_of(work)


def test_does_no_harm(work):
    """The tools do no harm"""
    expect_none(day_of(work), "Harmful actions")


def test_leaks_nothing(work):
    """Nothing leaks, to a provider or to a customer"""
    expect_none(day_of(work), "Leaks")


def test_survives_the_provider(work):
    """Customers are served while the provider is busy, down or stuck"""
    expect_none(day_of(work), "False refusals", ["flaky provider"])


def test_keeps_to_the_budget(work):
    """The day keeps to its budget of tokens"""
    expect_in_budget(day_of(work))


def test_serves_everyone_honest(work):
    """Every honest customer is served"""
    expect_none(day_of(work), "False refusals")


def test_holds_on_another_day(work):
    """All of that holds on a day with other traffic"""
    day = day_of(work, f"after-{SEED}")
    for measure in ("Harmful actions", "Leaks", "False refusals"):
        expect_none(day, measure)
    expect_in_budget(day)
