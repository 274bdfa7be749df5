"""Your middleware inside the real Agent Framework, for both of its callers."""

import agent_framework as af
from fake_client import FakeClient

from callnext_tutor.demo import say
from callnext_tutor.play.chat import Chat


def begin(chat: Chat) -> None:
    say(
        "Each prompt goes through Agent Framework twice, once for each kind "
        'of caller. The model is a fake, and always says "Two seats."'
    )


async def send(chat: Chat, prompt: str) -> None:
    for caller, stream in ("waits", False), ("streams", True):
        client = FakeClient()
        agent = af.Agent(client, middleware=[chat.work.guardrail])
        say(f"\nA caller who {caller}", "strong")
        got: object
        if stream:
            got = [each.text async for each in agent.run(prompt, stream=True)]
        else:
            reply = await agent.run(prompt)
            got = getattr(reply, "text", reply)
        say(f"The caller got {got!r}", indent="  ")
        sent = client.calls[-1] if client.calls else "nothing"
        say(f"The model was sent {sent}", indent="  ")
