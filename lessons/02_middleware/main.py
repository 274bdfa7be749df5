"""Lesson 02: a layer sees the request going in and each update coming back."""

import asyncio
import re

from callnext import Agent, Next, Request, Text, Updates
from callnext.models import ScriptedModel
from callnext_tutor.demo import demo_model, heading, say, show
from callnext_tutor.helpdesk import INSTRUCTIONS


def pass_through(request: Request, call_next: Next) -> Updates:
    return call_next(request)


async def for_sms(request: Request, call_next: Next) -> Updates:
    request = request.replace(text=re.sub(r"\bSEA\b", "Seattle", request.text))
    async for update in call_next(request):
        if isinstance(update, Text):
            yield Text(update.text.replace("°", " degrees "))
        else:
            yield update


async def text_only(request: Request, call_next: Next) -> Updates:
    async for update in call_next(request):
        if isinstance(update, Text):
            yield update


def build_agent(model: Next) -> Agent:
    return Agent(model, instructions=INSTRUCTIONS, middleware=[for_sms])


async def main() -> None:
    model = demo_model(__file__)

    heading("A layer that changes nothing")
    await show(Agent(model, middleware=[pass_through]), "Weather in Oslo?")

    heading("A layer that changes both directions")
    await show(build_agent(model), "Weather in SEA?")

    heading("What a layer does not yield is gone")
    for layer in (text_only, pass_through):
        agent = Agent(ScriptedModel("Good morning."), middleware=[layer])
        kinds = [type(update).__name__ async for update in agent.stream("Hi")]
        say(f"Through {layer.__name__}: {', '.join(kinds)}")


if __name__ == "__main__":
    asyncio.run(main())
