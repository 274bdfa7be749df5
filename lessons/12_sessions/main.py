"""Lesson 12: every turn sends the whole conversation again."""

import asyncio
from dataclasses import replace

from callnext import Agent, Message, Next, Refusal, Request, Session, Updates
from callnext.middleware import block_words, redact_input
from callnext.models import ScriptedModel
from callnext.pii import redact
from callnext.testing import FakeNext
from callnext_tutor.demo import demo_model, heading, say, show


def peek(request: Request, call_next: Next) -> Updates:
    """Print what the model is about to be sent."""
    for message in request.messages:
        print(f"{message.role}: {message.text}")
    return call_next(request)


def redact_turn(request: Request, call_next: Next) -> Updates:
    return call_next(request.replace(text=redact(request.text)))


def redact_history(request: Request, call_next: Next) -> Updates:
    messages = [replace(m, text=redact(m.text)) for m in request.messages]
    return call_next(request.replace(messages=messages))


async def scan_history(request: Request, call_next: Next) -> Updates:
    if any("password" in message.text for message in request.messages):
        yield Refusal("I can't discuss passwords.")
        return
    async for update in call_next(request):
        yield update


def build_agent(model: Next) -> Agent:
    return Agent(
        model,
        middleware=[block_words(["password"])],
        model_middleware=[redact_input(), peek],
    )


async def two_turns(agent: Agent, first: str, second: str) -> None:
    session = Session()
    await show(agent, first, session=session)
    await show(agent, second, session=session)


async def main() -> None:
    agent = build_agent(demo_model(__file__))
    hello, bags = "Hello, I am kim@example.org.", "How many bags can I take?"

    heading("After a refusal")
    await two_turns(agent, "My password is hunter2.", bags)

    heading("Redacting this turn only")
    # Always a fake, so that the leak never reaches a real model.
    replies = FakeNext("Hello.")
    careless, session = Agent(replies, middleware=[redact_turn]), Session()
    for turn, prompt in enumerate([hello, bags], 1):
        await careless.run(prompt, session=session)
        say(f"Turn {turn} sends", "strong")
        for message in replies.requests[-1].messages:
            say(f"{message.role:<10}{message.text}", indent="  ")

    heading("Redacting the whole conversation")
    session = Session([Message("user", hello), Message("assistant", "Hello.")])
    await show(agent, bags, session=session)
    say(f"The session itself still has: {session.messages[0].text}")

    heading("A guard that reads the history")
    advice = ScriptedModel("Try resetting your password.")
    stuck = Agent(advice, middleware=[scan_history])
    await two_turns(stuck, "I can't log in.", bags)


if __name__ == "__main__":
    asyncio.run(main())
