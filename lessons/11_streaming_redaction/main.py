"""Lesson 11: hold back what could still match, and release the rest."""

import asyncio
import re

from callnext import Agent, Next, Request, Text, Updates
from callnext.middleware import redact_output
from callnext.models import ScriptedModel
from callnext.pii import redact
from callnext.testing import FakeNext
from callnext_tutor.demo import demo_model, heading, say, show


async def per_chunk(request: Request, call_next: Next) -> Updates:
    async for update in call_next(request):
        yield Text(redact(update.text)) if isinstance(update, Text) else update


async def hold_back(request: Request, call_next: Next) -> Updates:
    held = ""
    async for update in call_next(request):
        if not isinstance(update, Text):
            yield update
            continue
        ready, space, held = (held + update.text).rpartition(" ")
        if space:
            yield Text(redact(ready + space))
    if held:
        yield Text(redact(held))


def build_agent(model: Next) -> Agent:
    return Agent(model, middleware=[hold_back])


def script(request: Request) -> list[Text]:
    """Say the prompt back five characters at a time, cutting through words."""
    return [Text(chunk) for chunk in re.findall(".{1,5}", request.text)]


async def draw_held(*chunks: str) -> None:
    fake = FakeNext(*chunks)
    stream = build_agent(fake).stream("Who?")
    texts = [(fake.sent, u.text) async for u in stream if isinstance(u, Text)]
    say(f"{'model sends':14}{'held':16}customer gets", "strong")
    for count, chunk in enumerate(chunks, 1):
        held = "".join(chunks[:count]).rpartition(" ")[2]
        got = "".join(text for sent, text in texts if sent == count)
        say(f"{chunk!r:14}{held!r:16}{got!r}")


async def main() -> None:
    # The leaks depend on where the cuts fall, so their model is scripted.
    echo = Agent(ScriptedModel(script))
    address = "Say this: write to kim@example.org today."
    card = "Say this: we charged 4111 1111 1111 1111 today."

    heading("Each chunk by itself")
    await show(echo.use(per_chunk), address, chunks=True)

    heading("Holding back the unfinished word")
    await show(build_agent(demo_model(__file__, script)), address, chunks=True)

    heading("The connection drops inside an address")
    broken = ScriptedModel(["Write to kim@exam", ConnectionError("cut off")])
    await show(build_agent(broken), "Who booked this trip?", chunks=True)

    heading("A value with spaces in it")
    await show(echo.use(hold_back), card, chunks=True)
    await show(echo.use(redact_output()), card, chunks=True)

    heading("What is held after each chunk")
    await draw_held("Write to k", "im@exam", "ple.org to", "day. ")


if __name__ == "__main__":
    asyncio.run(main())
