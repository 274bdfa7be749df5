"""Your guard around a slow rule, and the waterfall of each run."""

import asyncio

from waterfall import Waterfall

from callnext import Agent, Next
from callnext.clock import run_on_fake_clock
from callnext.middleware import traced
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say
from callnext_tutor.play.chat import Chat

waterfall = Waterfall()


async def rule(text: str) -> str | None:
    await asyncio.sleep(2)
    if "@" in text:
        raise ValueError(f"could not parse {text}")
    return "No passwords, please." if "password" in text.lower() else None


def build_agent(work: Work, model: Next) -> Agent:
    tracer = waterfall.provider.get_tracer("chat")
    agent = Agent(model, middleware=[work.guard("privacy", rule, tracer)])
    return traced(agent, waterfall.provider)


def begin(chat: Chat) -> None:
    say(
        'The rule takes 2 seconds on a fake clock. It refuses "password", '
        "and an e-mail address makes it raise an exception."
    )


def send(chat: Chat, prompt: str) -> None:
    async def run() -> None:
        await chat.show(prompt)
        waterfall.draw("guard.verdict")

    run_on_fake_clock(run())
