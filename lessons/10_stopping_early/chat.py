"""Your audit log, in a run that ends in the way that the prompt says."""

import asyncio
import logging
from contextlib import aclosing, suppress
from dataclasses import replace

from callnext import Agent, Next, Request, Text, Updates
from callnext.models import ScriptedModel
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say, show, watched
from callnext_tutor.helpdesk import INSTRUCTIONS
from callnext_tutor.play.chat import Chat


def build_agent(work: Work, model: Next) -> Agent:
    logging.getLogger("audit").setLevel(logging.INFO)
    return Agent(model, instructions=INSTRUCTIONS, middleware=[work.audit])


def begin(chat: Chat) -> None:
    say('The words "leave", "cancel" and "outage" end a run early.', "faint")


async def send(chat: Chat, prompt: str) -> None:
    assert chat.agent is not None
    if "leave" in prompt.lower():
        await leave(chat.agent, prompt)
    elif "cancel" in prompt.lower():
        await cancel(chat.agent, prompt)
    elif "outage" in prompt.lower():
        down = ScriptedModel(["One moment", ConnectionError("no connection")])
        await show(replace(chat.agent, model=down), prompt)
    else:
        await chat.show(prompt)


async def leave(agent: Agent, prompt: str) -> None:
    with watched(agent) as agent, suppress(Exception):  # the trace shows it
        async with aclosing(agent.stream(prompt)) as stream:
            await anext(stream, None)


async def cancel(agent: Agent, prompt: str) -> None:
    async def stalls(request: Request) -> Updates:
        yield Text("Let me see")
        task.cancel()
        await asyncio.Event().wait()

    with watched(replace(agent, model=stalls)) as agent:
        task = asyncio.create_task(agent.run(prompt))
        await asyncio.gather(task, return_exceptions=True)
