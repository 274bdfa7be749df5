"""Your cache, and a model that makes one call for each code that you type."""

import re

from callnext import Agent, Next, Request
from callnext.models.scripted import Reply
from callnext_tutor.checking.work import Work
from callnext_tutor.helpdesk import INSTRUCTIONS, HelpDesk, call, help_desk


def script(request: Request) -> Reply:
    wanted = re.findall(r"(refund )?(BK-\d{6})", request.text, re.I)
    done = len(request.run.tool_calls)
    if done >= len(wanted):
        return help_desk(request)
    refund, code = wanted[done]
    return call(request, "refund" if refund else "get_booking", code=code)


def build_agent(work: Work, model: Next) -> Agent:
    desk = HelpDesk()

    async def get_booking(code: str) -> str:
        """Look up a booking by its code, such as BK-123456."""
        if code in dict(desk.refunds):
            return f"{code} was refunded."
        return await desk.get_booking(code)

    return Agent(
        model,
        instructions=INSTRUCTIONS,
        tools=[get_booking, desk.get_weather, desk.refund],
        tool_middleware=[work.cache_reads],
    )
