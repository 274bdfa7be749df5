"""A model that follows a script: in-process, free, and the same every time."""

import math
import re
from collections.abc import Callable, Iterable, Sequence

from ..errors import ModelError
from ..messages import Message, Stopped, Text, Update, Updates, Usage
from ..request import Request
from ..usage import BYTES_PER_TOKEN, estimate_usage

Reply = str | Update | Exception | Sequence[str | Update | Exception]
Script = Callable[[Request], Reply]


class ScriptedModel:
    """Gives its replies in turn and repeats the last. A function picks one per request.

    A str streams a word at a time, a Text goes out as it is, and an exception is raised.
    """

    label = "scripted"

    def __init__(self, *replies: Reply | Script) -> None:
        self.replies = replies or ("This is a scripted reply.",)
        self.calls = 0
        self.last_request: Request | None = None

    async def __call__(self, request: Request) -> Updates:
        reply = self.replies[min(self.calls, len(self.replies) - 1)]
        self.calls += 1
        self.last_request = request
        require_pairs(request.messages)
        cap = request.max_output_tokens
        room = math.inf if cap is None else cap * BYTES_PER_TOKEN
        sent: list[Update] = []
        for update in updates_of(reply(request) if callable(reply) else reply):
            if isinstance(update, Text):
                room -= len(update.text.encode(errors="replace"))
                if room < 0:
                    yield Stopped(f"the reply reached its limit of {cap:,} tokens")
                    break
            sent.append(update)
            yield update
        if not any(isinstance(update, Usage) for update in sent):
            usage = estimate_usage(request, sent)
            yield Usage(usage.input_tokens, (cap or 0) if room < 0 else usage.output_tokens)


def updates_of(reply: Reply) -> Iterable[Update]:
    for item in [reply] if isinstance(reply, str | Update | Exception) else reply:
        if isinstance(item, Exception):
            raise item
        if isinstance(item, str):
            yield from map(Text, re.findall(r"\s*\S+|\s+", item))
        else:
            yield item


def require_pairs(messages: Iterable[Message]) -> None:
    """Reject a history in which calls and results do not pair up, as providers do."""
    waiting: list[str] = []
    for message in messages:
        if message.role == "tool":
            if message.tool_call_id not in waiting:
                raise ModelError(f"The tool result {message.tool_call_id} follows no such call.")
            waiting.remove(message.tool_call_id)
        elif waiting:
            break
        elif message.tool_calls:
            waiting = [call.id for call in message.tool_calls]
    if waiting:
        raise ModelError(f"The tool call {waiting[0]} has no result.")
