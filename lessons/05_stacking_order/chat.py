"""Your stack, and what it has logged and cached."""

from callnext import Agent, Next
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say
from callnext_tutor.play.chat import Chat


def build_agent(work: Work, model: Next) -> Agent:
    agent: Agent = work.stack(model)
    return agent


async def send(chat: Chat, prompt: str) -> None:
    await chat.show(prompt)
    say(f"\nLOG holds {chat.work.LOG}")
    say(f"CACHE has replies for {list(chat.work.CACHE)}")
