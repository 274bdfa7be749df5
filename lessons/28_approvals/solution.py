"""Lesson 28: large refunds wait for a person, even when they come in parts."""

from callnext import ToolNext, ToolRequest, ToolResult

LIMIT = 200  # dollars that one conversation can get without a person's yes


async def large_refunds(
    request: ToolRequest, call_next: ToolNext
) -> ToolResult:
    if request.call.name != "refund":
        return await call_next(request)
    # The session is all that outlasts a restart, and a number is JSON.
    state = request.session.state
    total = state.get("refunded", 0) + request.call.arguments["amount"]
    # To defer an approved call would pay it without counting it.
    if total > LIMIT and not request.resumed:
        return request.defer()
    result = await call_next(request)
    # Count only now, because a call may wait, be declined or fail.
    if result.status == "ok":
        state["refunded"] = total
    return result
