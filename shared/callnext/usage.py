"""One call of a model: what it may write, and what it costs even if the model does not say."""

from collections.abc import AsyncGenerator, Iterable

from . import _slips as slips
from ._failures import model_error
from ._streams import close
from .messages import UPDATE_TYPES, Message, Stopped, Text, ToolCall, Update, Updates, Usage
from .request import Request
from .run import NOTHING_SPENT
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


def call_model(request: Request) -> Updates:
    """The innermost `call_next` of the model seam."""
    request.run.raise_if_stopped()
    return metered(request, for_the_loop=True)


async def metered(request: Request, *, for_the_loop: bool = False) -> AsyncGenerator[Update, None]:
    """Call `request.model`, end with one Usage, and charge the run however the call ends.

    The loop's own call also notes how it failed, and which tools came with each tool call.
    """
    if request.model is None:
        raise ValueError("This request has no model. Give it one: request.replace(model=...).")
    run, room = request.run, request.max_reply_tokens * BYTES_PER_TOKEN
    reply: list[Update] = []
    stream, reported, rejected = None, None, False
    run.model_calls += 1
    try:
        if not hasattr(stream := request.model(request), "__aiter__"):
            raise slips.not_a_model(request.model, stream)
        async for update in stream:
            if isinstance(update, Text):
                text = update.text
                room -= len(text if text.isascii() else text.encode(errors="replace")) or 1
            elif isinstance(update, Usage):
                if is_believable(update):
                    reported = update  # a provider may send running totals, so the last counts
                continue
            elif isinstance(update, ToolCall):
                room -= len(f"{update.name}{update.arguments}")
                if for_the_loop:
                    run.offers[update.id] = request.tools
            elif not isinstance(update, UPDATE_TYPES):
                raise slips.not_an_update(request.model, update, stream, "model")
            reply.append(update)
            if room < 0:
                break
            yield update
    except BaseException as error:
        from_provider = isinstance(error, ConnectionError) or model_error(error) is not None
        rejected = from_provider and not (reply or reported)
        if for_the_loop:
            run.model_failures.append(error)
        raise
    finally:
        usage = NOTHING_SPENT if rejected else reported or estimate_usage(request, reply)
        run.usage += usage
        await close([stream])
    if room < 0:
        yield Stopped(f"the reply reached its limit of {request.max_reply_tokens:,} tokens")
    yield usage


def is_believable(usage: Usage) -> bool:
    """Some servers write zeros, or -1, when they have not counted."""
    return usage.input_tokens >= 0 and usage.output_tokens >= 0 and usage.total_tokens > 0
