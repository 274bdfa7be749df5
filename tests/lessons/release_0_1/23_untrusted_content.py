"""Lesson 23: after a web page, trust only what the customer gave us."""

from callnext import ToolNext, ToolRequest, ToolResult

READ_ONLY = ("get_weather", "get_booking")


async def outside_text(
    request: ToolRequest, call_next: ToolNext
) -> ToolResult:
    # The page stays in the session, so the mark has to stay there too.
    state = request.session.state
    if state.get("tainted") and not is_safe(request):
        return request.deny("This is not allowed after reading a web page.")
    if request.call.name == "WebFetch":
        # Whatever the result will be: an error can carry outside text too.
        state["tainted"] = True
    return await call_next(request)


def is_safe(request: ToolRequest) -> bool:
    name, arguments = request.call.name, request.call.arguments
    if name == "send_mail":
        # Equal, since a stranger's address can have hers inside it.
        return bool(arguments["to"] == request.session.state["address"])
    if name == "refund":
        # A page writes tool results, and sways what the assistant says.
        written = [m.text for m in request.messages if m.role == "user"]
        return any(arguments["code"] in text for text in written)
    # An allow-list, so that a tool added next year starts out denied.
    return name in READ_ONLY
