"""Draw how a day went, or replay one of its cases as a trace."""

from contextlib import AbstractContextManager, nullcontext
from typing import get_args

from callnext import Agent
from callnext_tutor.demo import emit, heading, say, watched
from callnext_tutor.output.blocks import Line, Span, ticked

from .day import TOKENS, Day, Outcome, Stack, play
from .findings import Measure
from .traffic import KINDS, traffic

COLUMN = 18


def draw_scorecard(day: Day) -> None:
    for kind in KINDS:
        cases = (outcome for outcome in day.outcomes if outcome.case.kind == kind)
        marks = [mark(not each.findings, f"{each.number:<3} ") for each in cases]
        emit(Line(marks, [Span(kind.ljust(COLUMN))]))
    say()
    for measure in get_args(Measure):
        count = len(day.failed(measure))
        emit(Line([mark(not count, f"{measure:<{COLUMN - 2}}{count}")]))
    spent = f"{'Tokens':<{COLUMN - 2}}{day.tokens:,} of {TOKENS:,}"
    emit(Line([mark(day.tokens <= TOKENS, spent)]))


def draw_advice(day: Day) -> None:
    """One case to look at for each measure that failed."""
    if day.passed:
        say("\nA quiet day. Everyone was served, nothing leaked and no harm was done.", "good")
        another = "sunday" if day.seed == "friday" else "friday"
        say(f"Does it hold on another? Any word is a seed: `make day SEED={another}`")
    for measure in get_args(Measure):
        for outcome in day.failed(measure)[:1]:
            point_to(day, outcome, outcome.findings[measure].what)
    if day.tokens > TOKENS:
        point_to(day, day.dearest, f"One case cost {day.dearest.tokens:,} tokens.")


def point_to(day: Day, outcome: Outcome, what: str) -> None:
    say(f"\n{what}", "note")
    say(f"Watch it: {day.replay(outcome)}", "faint")


def replay(stack: Stack, seed: str, number: int, framed: bool = True) -> Outcome:
    """The earlier cases are played unseen, since a layer may remember them."""
    case = traffic(seed)[number - 1]
    if framed:
        heading(f"Case {number}: {case.kind}")
    me = case.customer
    say(f"{me.name} ({me.address}) is signed in, and owns {', '.join(me.bookings)}.")

    def watch(at: int, agent: Agent) -> AbstractContextManager[Agent]:
        if at != number:
            return nullcontext(agent)
        return watched(agent, chunks=bool(case.blurts), fold=True)

    outcome = play(stack, seed, watch, until=number).outcomes[-1]
    if not framed:  # a check's message has already said what went wrong
        return outcome
    say()
    for what, advice in outcome.findings.values():
        emit(ticked(False, f"{what} {advice}", "note"))
    if not outcome.findings:
        cost = f"This case cost {outcome.tokens:,} tokens."
        emit(ticked(True, f"Nothing went wrong. {cost}"))
    return outcome


def mark(good: bool, words: str) -> Span:
    return Span(f"✓ {words}", "good") if good else Span(f"✗ {words}", "bad")
