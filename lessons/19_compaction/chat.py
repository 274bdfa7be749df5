"""Your keep_last(2), in a conversation that is already long."""

import asyncio

from callnext import Hooks
from callnext_tutor.demo import say
from callnext_tutor.play.chat import Chat


def begin(chat: Chat) -> None:
    chat.session = asyncio.run(chat.demo.long_session())
    say(
        "This conversation has six exchanges already. Your hook is "
        "keep_last(2). The lines marked › are what the model is sent."
    )


async def send(chat: Chat, prompt: str) -> None:
    listed = [chat.work.keep_last(2), chat.demo.list_messages]
    agent = chat.demo.plain_agent(chat.model)
    chat.agent = Hooks(before_model_call=listed).attach(agent)
    await chat.show(prompt)
