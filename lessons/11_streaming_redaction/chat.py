"""Your redactor, around a model that repeats the prompt in small chunks."""

from callnext import Agent, Next
from callnext_tutor.checking.work import Work
from callnext_tutor.play.chat import Chat


def build_agent(work: Work, model: Next) -> Agent:
    return Agent(model, middleware=[work.hide_codes])


async def send(chat: Chat, prompt: str) -> None:
    await chat.show(prompt, chunks=True)
