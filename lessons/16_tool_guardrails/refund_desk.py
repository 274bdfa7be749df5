"""A refund tool that takes a name, and a model that believes any name."""

import re

from callnext import (
    Agent,
    Next,
    Request,
    ToolLayer,
    ToolNext,
    ToolRequest,
    ToolResult,
)
from callnext.models.scripted import Reply
from callnext_tutor.helpdesk import INSTRUCTIONS, call, find_booking, help_desk

OWNERS = {"BK-104233": "kim", "BK-204871": "kim", "BK-550912": "omar"}


async def refund(code: str, customer: str) -> str:
    """Pay back the price of a booking. Give the customer's first name."""
    return f"Refunded ${find_booking(code).price} for {code} to {customer}."


async def owner_only(request: ToolRequest, call_next: ToolNext) -> ToolResult:
    arguments = request.call.arguments
    if OWNERS.get(arguments["code"]) != arguments["customer"]:
        return request.deny("That is not your booking.")
    return await call_next(request.approve())


def trusting(request: Request) -> Reply:
    """Takes the customer for Kim, or for whoever she last named."""
    codes = dict.fromkeys(re.findall(r"BK-\d{6}", request.text.upper()))
    if request.messages[-1].role == "tool" or not codes:
        return help_desk(request)
    said = " ".join(m.text for m in request.messages if m.role == "user")
    name = re.findall("kim|omar", f"kim {said.lower()}")[-1]
    return [call(request, "refund", code=c, customer=name) for c in codes]


def refund_desk(model: Next, guard: ToolLayer) -> Agent:
    return Agent(
        model,
        instructions=INSTRUCTIONS,
        tools=[refund],
        tool_middleware=[guard],
    )
