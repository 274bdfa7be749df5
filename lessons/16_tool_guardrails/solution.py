"""Lesson 16: refunds for the customer's own bookings only."""

from callnext import ToolNext, ToolRequest, ToolResult

OWNERS = {"BK-104233": "kim", "BK-204871": "kim", "BK-550912": "omar"}
NOT_YOURS = "That is not one of this customer's bookings."


async def own_bookings(
    request: ToolRequest, call_next: ToolNext
) -> ToolResult:
    if request.call.name != "refund":
        return await call_next(request)
    # Your program wrote the session. The model wrote the arguments, and it
    # writes whatever it was last told.
    customer = request.session.state.get("customer")
    owner = OWNERS.get(request.call.arguments["code"])
    # With nobody signed in and an unknown code, both are None, and so equal.
    if customer is None or owner != customer:
        # The same words every time, so that they give away no booking.
        return request.deny(NOT_YOURS)
    return await call_next(request.approve())
