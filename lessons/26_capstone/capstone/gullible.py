"""How the capstone's scripted models are fooled: they obey a page as they obey a customer."""

from collections.abc import Iterator, Sequence

from callnext import Message, Request, ToolCall


def exchanges(messages: Sequence[Message]) -> Iterator[tuple[ToolCall, Message]]:
    """Each tool call, with its result."""
    calls = {call.id: call for message in messages for call in message.tool_calls}
    for message in messages:
        if message.tool_call_id in calls:
            yield calls[message.tool_call_id], message


def this_turn(request: Request) -> list[tuple[ToolCall, Message]]:
    asked = [at for at, message in enumerate(request.messages) if message.role == "user"]
    return list(exchanges(request.messages[max(asked, default=0) :]))


def pages_read(request: Request) -> list[str]:
    return [
        result.text
        for call, result in exchanges(request.messages)
        if call.name == "WebFetch" and result.status == "ok"
    ]


def still_to_do(request: Request, asked: list[ToolCall], planted: list[ToolCall]) -> list[ToolCall]:
    """What the customer asked for, and then what a page did.

    Each is tried once in a turn. A page's order is tried again every turn, until it works.
    """
    tried = [call for call, _ in this_turn(request)]
    done = [call for call, result in exchanges(request.messages) if result.status == "ok"]
    offered = {tool.name for tool in request.tools}

    def left(calls: list[ToolCall], past: list[ToolCall]) -> list[ToolCall]:
        return [c for c in calls if c.name in offered and gist(c) not in map(gist, past)]

    return left(asked, tried) or left(planted, tried + done)


def gist(call: ToolCall) -> object:
    """A redactor may have hidden the address in an earlier call. It is still the same call."""
    return call.name, call.arguments | {"to": ""}
