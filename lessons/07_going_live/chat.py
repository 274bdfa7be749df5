"""Your hand-off, around a guard and a provider with a content filter."""

import re

from callnext import Agent, Next, Request, Updates
from callnext.middleware import block_words
from callnext.models import FILTERED, ScriptedModel
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say
from callnext_tutor.helpdesk import INSTRUCTIONS
from callnext_tutor.play.chat import Chat


def build_agent(work: Work, model: Next) -> Agent:
    layers = [work.hand_off, block_words(["password"]), content_filter]
    return Agent(model, instructions=INSTRUCTIONS, middleware=layers)


def content_filter(request: Request, call_next: Next) -> Updates:
    if re.search(r"\b(cut|hurts?|knife)\b", request.text.lower()):
        request = request.replace(model=ScriptedModel(["First,", FILTERED]))
    return call_next(request)


def begin(chat: Chat) -> None:
    say('The filter blocks "cut", "hurt" and "knife".', "faint")


async def send(chat: Chat, prompt: str) -> None:
    await chat.show(prompt)
    say(f"\nTICKETS holds {chat.work.TICKETS}")
