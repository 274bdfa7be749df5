"""Lesson 23: after a web page, trust only what the customer gave us."""

from callnext import ToolNext, ToolRequest, ToolResult

READ_ONLY = ("get_weather", "get_booking")


async def outside_text(
    request: ToolRequest, call_next: ToolNext
) -> ToolResult:
    """Allow every call until WebFetch has been called in this session.

    From then on, in later turns too, allow only:
    - the tools in READ_ONLY;
    - send_mail, if its `to` is the one in request.session.state["address"],
      a key that every session has;
    - refund, if its `code` is in one of request.messages whose role is "user".

    For any other call return request.deny(...), and do not use call_next.
    An exception from call_next reaches the caller.
    """
    return await call_next(request)
