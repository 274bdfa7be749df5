"""Your prompt goes through all three generators."""

from collections.abc import AsyncIterator

from callnext_tutor.demo import say
from callnext_tutor.play.chat import Chat


def begin(chat: Chat) -> None:
    say("Your text goes through `words`, then `first(3, ...)`, then `shout`.")


async def send(chat: Chat, prompt: str) -> None:
    async def chunks() -> AsyncIterator[str]:
        for word in chat.work.first(3, chat.work.words(prompt)):
            yield word

    async for value in chat.work.shout(chunks()):
        print("got", repr(value))
