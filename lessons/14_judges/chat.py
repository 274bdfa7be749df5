"""Your layer, with a model that gossips and a judge that can misbehave."""

import asyncio

from callnext import Agent, Next, Request
from callnext.models.scripted import Reply
from callnext_tutor.checking.work import Work
from callnext_tutor.helpdesk import INSTRUCTIONS, help_desk

SECONDS = 0.05


def script(request: Request) -> Reply:
    if "seat" in request.text.lower():
        return "You have seat 14B, beside Omar, who is going on to Rome."
    if any(w in request.text.lower() for w in ("outage", "slow", "chatty")):
        return f'You wrote "{request.text}".'  # so that the judge reads it
    return help_desk(request)


async def ask(text: str) -> str:
    text = text.lower()
    if "outage" in text:
        print("the judge is down")
        raise ConnectionError("the judge is down")
    if "slow" in text:
        print("the judge is thinking")
        await asyncio.sleep(2 * SECONDS)
    verdict = "BLOCK" if "omar" in text else "ALLOW"
    if "chatty" in text:
        verdict = "I would not ALLOW that."
    print(f"the judge says: {verdict}")
    return verdict


def build_agent(work: Work, model: Next) -> Agent:
    layer = work.OutputJudge(ask, SECONDS)
    return Agent(model, instructions=INSTRUCTIONS, middleware=[layer])
