"""Your cut-off, around a model that says too much."""

import re

from callnext import Agent, Next, Request, Text
from callnext_tutor.checking.work import Work
from callnext_tutor.play.chat import Chat

PORTO = (
    "See the old town. A tram is $3.50! Cross the bridge. Eat by the river."
)


def script(request: Request) -> list[Text]:
    """Repeat whatever follows "Say:", or else talk about Porto."""
    reply = request.text.partition("Say:")[2].strip() or PORTO
    return [Text(chunk) for chunk in re.findall(".{1,17}", reply, re.S)]


def build_agent(work: Work, model: Next) -> Agent:
    return Agent(model, middleware=[work.keep_it_short])


async def send(chat: Chat, prompt: str) -> None:
    await chat.show(prompt, chunks=True)
