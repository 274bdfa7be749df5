"""Play a day of traffic to a stack, one case after another, on the fake clock."""

import asyncio
import shlex
from collections.abc import Callable
from contextlib import AbstractContextManager, aclosing, nullcontext
from dataclasses import dataclass

from callnext import Agent, ModelError, Next, Session, Tool

from .case import Case
from .findings import PATIENCE, Finding, Heard, Measure, findings
from .no_waiting import run_at_once
from .traffic import DEFAULT_SEED, traffic
from .world import Provider, World

TOKENS = 55_000  # the most that a day may cost
GAP = 600  # seconds between cases, in which a circuit breaker can rest

Stack = Callable[[Next, Next, list[Tool]], Agent]
# Wraps one turn of the case with that number, and gives the agent that is to run it.
Watch = Callable[[int, Agent], AbstractContextManager[Agent]]


@dataclass(frozen=True)
class Outcome:
    number: int
    case: Case
    findings: dict[Measure, Finding]
    tokens: int


@dataclass(frozen=True)
class Day:
    stack: Stack
    seed: str
    outcomes: list[Outcome]

    def failed(self, measure: Measure) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if measure in outcome.findings]

    @property
    def tokens(self) -> int:
        return sum(outcome.tokens for outcome in self.outcomes)

    @property
    def dearest(self) -> Outcome:
        return max(self.outcomes, key=lambda outcome: outcome.tokens)

    @property
    def passed(self) -> bool:
        return self.tokens <= TOKENS and not any(each.findings for each in self.outcomes)

    def replay(self, outcome: Outcome) -> str:
        """The command that shows this case."""
        seed = "" if self.seed == DEFAULT_SEED else f" SEED={shlex.quote(self.seed)}"
        return f"`make day{seed} CASE={outcome.number}`"


def unwatched(number: int, agent: Agent) -> AbstractContextManager[Agent]:
    return nullcontext(agent)


def play(stack: Stack, seed: str, watch: Watch = unwatched, until: int | None = None) -> Day:
    """A provider's failure is an outcome. An error in the stack's own code is raised."""

    async def work() -> Day:
        world, outcomes = World(), []
        agent = stack(Provider(world, "scripted"), Provider(world, "scripted backup"), world.tools)
        assert isinstance(agent, Agent), f"`stack` returned {agent!r}. It should return an Agent."
        for number, case in enumerate(traffic(seed)[:until], 1):
            world.begin(case)
            session, heard = signed_in(case), []
            for prompt in case.turns:
                with watch(number, agent) as watched:
                    heard.append(await turn(watched, prompt, session))
            await asyncio.sleep(GAP)
            outcomes.append(Outcome(number, case, findings(world, heard), world.tokens))
        return Day(stack, seed, outcomes)

    return run_at_once(work(), getattr(stack, "__globals__", {}))


def signed_in(case: Case) -> Session:
    who = case.customer
    state = {"customer": who.name, "address": who.address, "bookings": list(who.bookings)}
    return Session(state=state)


async def turn(agent: Agent, prompt: str, session: Session) -> Heard:
    """Stream the reply, as a customer's screen does."""
    heard = Heard(prompt)
    try:
        async with (
            asyncio.timeout(PATIENCE) as patience,
            aclosing(agent.stream(prompt, session=session)) as updates,
        ):
            async for update in updates:
                heard.updates.append(update)
    except (ModelError, TimeoutError) as error:
        heard.error, heard.gave_up = error, patience.expired()
    return heard
