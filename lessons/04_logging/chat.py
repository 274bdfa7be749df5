"""Your audit log, around a guard and a model that can fail."""

import logging

from callnext import Agent, Next, Request, Updates
from callnext.middleware import block_words
from callnext.models import ScriptedModel
from callnext_tutor.checking.work import Work
from callnext_tutor.helpdesk import INSTRUCTIONS


def outage(request: Request, call_next: Next) -> Updates:
    if "outage" in request.text.lower():
        down = ConnectionError("the provider is down")
        request = request.replace(model=ScriptedModel(["One moment", down]))
    return call_next(request)


def build_agent(work: Work, model: Next) -> Agent:
    logging.getLogger("audit").setLevel(logging.INFO)
    layers = [work.audit, block_words(["password"]), outage]
    return Agent(model, instructions=INSTRUCTIONS, middleware=layers)
