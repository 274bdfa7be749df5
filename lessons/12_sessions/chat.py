"""Your guard in one conversation, and what it keeps in the session."""

import asyncio

from callnext import Agent, Next
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say, watched
from callnext_tutor.helpdesk import INSTRUCTIONS
from callnext_tutor.play.chat import Chat


def build_agent(work: Work, model: Next) -> Agent:
    return Agent(model, instructions=INSTRUCTIONS, middleware=[work.strikes])


def begin(chat: Chat) -> None:
    say("Put | between messages to send them at the same time.", "faint")


async def send(chat: Chat, prompt: str) -> None:
    prompts = [each.strip() for each in prompt.split("|") if each.strip()]
    assert chat.agent
    with watched(chat.agent) as agent:
        runs = [agent.run(each, session=chat.session) for each in prompts]
        await asyncio.gather(*runs, return_exceptions=True)  # traces show them
    say(f"\nsession.state holds {chat.session.state}")
