"""Your hooks, around a model that refunds without looking first."""

import re

from callnext import Agent, Next, Request
from callnext.models.scripted import Reply
from callnext_tutor.checking.work import Work
from callnext_tutor.helpdesk import INSTRUCTIONS, HelpDesk, call, help_desk


def build_agent(work: Work, model: Next) -> Agent:
    agent = Agent(model, instructions=INSTRUCTIONS, tools=HelpDesk().tools)
    hooked: Agent = work.HOOKS.attach(agent)
    return hooked


def script(request: Request) -> Reply:
    """After a denial, it looks the booking up and asks again."""
    code = re.search(r"BK-\d{6}", request.text)
    status = request.messages[-1].status
    if code and "refund" in request.text.lower():
        if status == "denied":
            return call(request, "get_booking", code=code[0])
        if status == "ok" and request.run.tool_calls[-1].name != "refund":
            return call(request, "refund", code=code[0])
    return help_desk(request)
