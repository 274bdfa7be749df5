"""The help desk under your CONFIG, and what the audit has seen."""

from own_config import hooks_of

from callnext import Agent, Next
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say
from callnext_tutor.helpdesk import INSTRUCTIONS, HelpDesk
from callnext_tutor.play.chat import Chat


def build_agent(work: Work, model: Next) -> Agent:
    agent = Agent(model, instructions=INSTRUCTIONS, tools=HelpDesk().tools)
    return hooks_of(work).attach(agent)


async def send(chat: Chat, prompt: str) -> None:
    await chat.show(prompt)
    say(f"\nThe audit holds {chat.session.state.get('audit', [])}")
