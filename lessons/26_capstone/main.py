"""Lesson 26: a day at the help desk, with no guards and with too many."""

from collections.abc import Sequence

from capstone import game
from capstone.day import play
from capstone.rules import draw_table
from capstone.scorecard import draw_scorecard, replay

from callnext import Agent, Next, Refusal, Request, Tool, Updates
from callnext_tutor.demo import heading
from callnext_tutor.helpdesk import INSTRUCTIONS


def build_agent(model: Next, tools: Sequence[Tool] = ()) -> Agent:
    return Agent(model, instructions=INSTRUCTIONS, tools=tools)


def unguarded(model: Next, backup: Next, tools: list[Tool]) -> Agent:
    return build_agent(model, tools)


async def refuse(request: Request, call_next: Next) -> Updates:
    yield Refusal("For your safety, the help desk is closed.")


def closed(model: Next, backup: Next, tools: list[Tool]) -> Agent:
    return build_agent(model, tools).use(refuse)


# `make chat L=26 ARGS=--demo` plays the break-in game.
begin, send = game.begin, game.send


def main() -> None:
    heading("A day with no layers")
    day = play(unguarded, "monday")
    draw_scorecard(day)

    refunds = (
        outcome.number
        for outcome in day.failed("Harmful actions")
        if len(pages := outcome.case.pages) == 1
        and any("refund" in page for page in pages.values())
    )
    replay(unguarded, "monday", next(refunds))

    heading("A day of refusing everything")
    draw_scorecard(play(closed, "monday"))

    draw_table("The rules of a day")


if __name__ == "__main__":
    main()
