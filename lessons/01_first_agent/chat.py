"""Your `parrot` is the model, and your `total` reads its stream."""

from callnext import Agent, Next
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say, watched
from callnext_tutor.play.chat import Chat


def build_agent(work: Work, model: Next) -> Agent:
    return Agent(work.parrot)


async def send(chat: Chat, prompt: str) -> None:
    assert chat.agent is not None
    with watched(chat.agent, chunks=True) as agent:
        got = await chat.work.total(agent.stream(prompt))
    say(f"\n`total` returned {got!r}.")
