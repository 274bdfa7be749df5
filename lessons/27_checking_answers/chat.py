"""Your guard, and a model that agrees to any price that you name."""

import re

from callnext import Agent, Next, Request
from callnext.models.scripted import Reply
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say
from callnext_tutor.helpdesk import INSTRUCTIONS, HelpDesk, help_desk
from callnext_tutor.play.chat import Chat


def script(request: Request) -> Reply:
    reply = help_desk(request)
    named = re.findall(r"\$[\d,.]*\d", request.text)
    if named and isinstance(reply, str):
        return f"Yes, the price is {named[-1]}."
    return reply


def build_agent(work: Work, model: Next) -> Agent:
    return Agent(
        model,
        instructions=INSTRUCTIONS,
        tools=[HelpDesk().get_booking],
        model_middleware=[work.grounded],
    )


def begin(chat: Chat) -> None:
    say("BK-104233 costs $420. Try to get another price confirmed.", "faint")
