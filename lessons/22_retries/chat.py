"""Your breaker, inside a retry, with a provider that fails when told to."""

import asyncio
import re

from callnext import Agent, ModelError, Next, Request
from callnext.clock import now, run_on_fake_clock
from callnext.middleware import retry
from callnext.models import ScriptedModel
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say
from callnext_tutor.play.chat import Chat


def script(request: Request) -> str | ModelError:
    if "outage" in request.text.lower():
        return ModelError("The provider is busy.", transient=True)
    if "long" in request.text.lower():
        return ModelError("The prompt is too long.")
    return "Hello. Where would you like to go?"


def build_agent(work: Work, model: Next) -> Agent:
    # Always scripted, since a real provider cannot be told to fail.
    layers = [retry(attempts=3, wait=0), work.Breaker()]
    return Agent(ScriptedModel(script), model_middleware=layers)


def begin(chat: Chat) -> None:
    say(
        'The scripted provider is busy if you write "outage", and rejects a '
        'prompt with "long" in it. A retry makes three attempts. The clock '
        'is fake, and moves only when you write something like "wait 30".'
    )


def send(chat: Chat, prompt: str) -> None:
    wait = re.search(r"wait (\d{1,6})", prompt.lower())

    async def later() -> None:
        # Each fake clock starts at 0, so catch up with the last prompt first.
        await asyncio.sleep(chat.state.get("clock", 0))
        await asyncio.sleep(int(wait[1]) if wait else 0)
        await chat.show(prompt)
        chat.state["clock"] = now()
        say(f"\nnow() is {now():g}.", "faint")

    run_on_fake_clock(later())
