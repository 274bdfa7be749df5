"""Lesson 28: large refunds wait for a person, even when they come in parts."""

from callnext import ToolNext, ToolRequest, ToolResult

LIMIT = 200  # dollars that one conversation can get without a person's yes


async def large_refunds(
    request: ToolRequest, call_next: ToolNext
) -> ToolResult:
    """Guard the tool refund(code, amount). Let every other tool through.

    The amount is a positive whole number of dollars. Keep the total that this
    conversation has been paid, over all bookings, in request.session.state.
    The session may be saved as JSON between any two requests, which come one
    at a time.

    Defer a refund if the total and its amount come to more than LIMIT, unless
    a person has said yes to it. A refund counts once, when its result has the
    status "ok". Approved refunds count too.

    Pass on each result or exception from `call_next` unchanged.
    """
    return await call_next(request)
