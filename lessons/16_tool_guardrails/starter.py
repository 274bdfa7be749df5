"""Lesson 16: refunds for the customer's own bookings only."""

from callnext import ToolNext, ToolRequest, ToolResult

OWNERS = {"BK-104233": "kim", "BK-204871": "kim", "BK-550912": "omar"}
NOT_YOURS = "That is not one of this customer's bookings."


async def own_bookings(
    request: ToolRequest, call_next: ToolNext
) -> ToolResult:
    """Guard the tool refund(code, customer). Let every other tool through.

    Whoever signed in is request.session.state["customer"]. The key is missing
    if nobody did. Deny the call with NOT_YOURS unless that person owns the
    booking, and deny a code that is not in OWNERS in the same way.

    A refund that you let through must not run if a layer further in changes
    it, so give request.approve() to `call_next`. Pass on each result or
    exception from `call_next` unchanged.
    """
    return await call_next(request)
