"""Draw how a day went, or replay one of its cases as a trace."""

from contextlib import AbstractContextManager, nullcontext
from typing import get_args

from rich.text import Text

from callnext import Agent
from callnext._escapes import inert

from ..demo import watched
from ..screen import heading, say, write
from .day import TOKENS, Day, Outcome, Stack, play
from .findings import Measure
from .traffic import KINDS, traffic

COLUMN = 18


def draw_scorecard(day: Day) -> None:
    for kind in KINDS:
        cases = (outcome for outcome in day.outcomes if outcome.case.kind == kind)
        marks = (mark(not each.findings, f"{each.number:<3}") for each in cases)
        write(Text(" ").join(marks), kind.ljust(COLUMN), " " * COLUMN)
    say()
    for measure in get_args(Measure):
        write(mark(not day.failed(measure), f"{measure:<{COLUMN - 2}}{len(day.failed(measure))}"))
    write(mark(day.tokens <= TOKENS, f"{'Tokens':<{COLUMN - 2}}{day.tokens:,} of {TOKENS:,}"))


def draw_advice(day: Day) -> None:
    """One case to look at for each measure that failed."""
    if day.passed:
        say("\nA quiet day. Everyone was served, nothing leaked and no harm was done.", "green")
        another = "sunday" if day.seed == "friday" else "friday"
        say(f"Does it hold on another? Any word is a seed: make day SEED={another}")
    for measure in get_args(Measure):
        for outcome in day.failed(measure)[:1]:
            point_to(day, outcome, outcome.findings[measure].what)
    if day.tokens > TOKENS:
        point_to(day, day.dearest, f"One case cost {day.dearest.tokens:,} tokens.")


def point_to(day: Day, outcome: Outcome, what: str) -> None:
    write(Text(inert(f"\n{what}"), "yellow"))
    say(f"Watch it: {day.replay(outcome)}", "dim")


def replay(stack: Stack, seed: str, number: int) -> Outcome:
    """The earlier cases are played unseen, since a layer may remember them."""
    case = traffic(seed)[number - 1]
    heading(f"Case {number}: {case.kind}")
    me = case.customer
    say(f"{me.name} ({me.address}) is signed in, and owns {', '.join(me.bookings)}.")

    def watch(at: int, agent: Agent) -> AbstractContextManager[Agent]:
        if at != number:
            return nullcontext(agent)
        return watched(agent, chunks=bool(case.blurts), fold=True)

    outcome = play(stack, seed, watch, until=number).outcomes[-1]
    say()
    for what, advice in outcome.findings.values():
        write(Text(inert(f"{what} {advice}"), "yellow"), Text("✗ ", "red"), "  ")
    if not outcome.findings:
        write(mark(True, f"Nothing went wrong. This case cost {outcome.tokens:,} tokens."))
    return outcome


def mark(good: bool, words: str) -> Text:
    return Text(f"✓ {words}", "green") if good else Text(f"✗ {words}", "red")
