"""Count what each model call costs, also when the model does not say."""

from collections.abc import AsyncGenerator, Iterable

from . import slips
from .chain import close
from .messages import UPDATE_TYPES, Message, Text, ToolCall, Update, Usage
from .request import Request
from .tools import Tool

BYTES_PER_TOKEN = 4  # about right for English; bytes, so that other scripts count for more
TOKENS_PER_MESSAGE = 4


def estimate_tokens(messages: Iterable[Message], tools: Iterable[Tool] = ()) -> int:
    """A rough size for these messages and tool schemas. No tokenizer is involved."""
    if isinstance(messages, str):
        raise TypeError("estimate_tokens takes messages, such as request.messages, and not a str.")
    texts = [f"{tool.name}{tool.description}{tool.schema}" for tool in tools]
    overhead = 0
    for message in messages:
        overhead += TOKENS_PER_MESSAGE
        texts.append(message.text)
        for call in message.tool_calls:
            texts.append(f"{call.name}{call.unreadable or call.arguments}")
    return overhead + -(-len("".join(texts).encode(errors="replace")) // BYTES_PER_TOKEN)


def estimate_usage(request: Request, reply: Iterable[Update]) -> Usage:
    reply = list(reply)
    text = "".join(update.text for update in reply if isinstance(update, Text))
    calls = tuple(update for update in reply if isinstance(update, ToolCall))
    written = estimate_tokens([Message("assistant", text, calls)]) - TOKENS_PER_MESSAGE
    return Usage(estimate_tokens(request.messages, request.tools), written, estimated=True)


async def metered(request: Request) -> AsyncGenerator[Update, None]:
    """Call `request.model`, end with one Usage, and charge the run however the call ends."""
    if request.model is None:
        raise ValueError("This request has no model. Give it one: request.replace(model=...).")
    reply: list[Update] = []
    usage = None
    request.run.model_calls += 1
    stream = request.model(request)
    try:
        if not hasattr(stream, "__aiter__"):
            raise slips.not_a_model(request.model, stream)
        async for update in stream:
            if isinstance(update, Usage):
                usage = update  # a provider may send running totals, so the last one counts
            elif isinstance(update, UPDATE_TYPES):
                reply.append(update)
                yield update
            else:
                raise slips.not_an_update(request.model, update, stream, "model")
    finally:
        usage = usage or estimate_usage(request, reply)
        request.run.usage += usage
        await close([stream])
    yield usage
