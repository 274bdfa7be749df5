"""Say what a layer did, by comparing what it was given with what it passed on."""

import asyncio
import json
from collections.abc import Iterator, Sequence

from callnext import (
    ModelError,
    Refusal,
    Request,
    Response,
    Stop,
    Stopped,
    Text,
    ToolCall,
    ToolRequest,
    ToolResult,
    Update,
)

from ..screen import counted
from .record import Visit

Note = tuple[str, str]  # words, and their style
CHANGED, ENDED = "yellow", "bold red"


def clip(text: str, limit: int) -> str:
    """Keep both ends, because that is where layers add and cut."""
    if len(text) <= limit:
        return text
    head, tail = limit // 2, limit // 3
    return f"{text[:head]}… ({len(text) - head - tail:,} more) …{text[-tail:]}"


def quoted(text: str) -> str:
    return '"' + clip(text, 140).replace("\n", "\\n") + '"'


def spelt(call: ToolCall) -> str:
    values = {k: json.dumps(v, ensure_ascii=False, default=str) for k, v in call.arguments.items()}
    return f"{call.name}({', '.join(f'{k}={clip(v, 80)}' for k, v in values.items())})"


def failure(error: BaseException) -> str:
    if isinstance(error, ModelError):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def pieces(updates: Sequence[Update]) -> list[str]:
    return [update.text for update in updates if isinstance(update, Text)]


def going_in(given: Request, sent: Request) -> Iterator[str]:
    if isinstance(given, ToolRequest) and isinstance(sent, ToolRequest) and given.call != sent.call:
        yield f"changed the call to {spelt(sent.call)}"
    if sent.text != given.text:
        yield f"sent on {quoted(sent.text)}"
    before, after = (each.replace(text="").messages for each in (given, sent))
    if len(after) != len(before):
        yield f"sent on {counted(len(sent.messages), 'message')}, from {len(given.messages)}"
    elif rewritten := sum(old != new for old, new in zip(before, after, strict=True)):
        yield f"rewrote {counted(rewritten, 'other message')}"
    had, has = ([tool.name for tool in each.tools] for each in (given, sent))
    if removed := [name for name in had if name not in has]:
        yield f"took away {', '.join(removed)}"
    if added := [name for name in has if name not in had]:
        yield f"offered {', '.join(added)}"
    if sent.model is not given.model:
        yield "switched the model"
    if sent.max_output_tokens != given.max_output_tokens and sent.max_output_tokens is not None:
        yield f"capped the reply at {counted(sent.max_output_tokens, 'token')}"


def coming_back(visit: Visit, chunks: bool) -> Iterator[Note]:
    """What is different about the updates that left this layer."""
    inner = visit.children[-1] if visit.children else None
    got = inner.updates if inner else []
    if asked := visit.model_calls - sum(child.model_calls for child in visit.children):
        yield f"made {counted(asked, 'model call')} of its own", CHANGED
    if (
        inner
        and isinstance(inner.error, GeneratorExit | asyncio.CancelledError)
        and not visit.error
    ):
        yield "stopped reading", CHANGED
    elif inner and isinstance(inner.error, Exception) and not visit.error:
        yield f"caught {type(inner.error).__name__}", CHANGED

    before, after = pieces(got), pieces(visit.updates)
    if isinstance(visit.error, Exception) or Response.of(visit.updates).refused:
        pass  # what became of the text no longer matters
    elif after and after == [each for child in visit.children for each in pieces(child.updates)]:
        pass  # it passed on all that it got, from one call of next or from several
    elif "".join(after) != "".join(before):
        what = "changed the reply to" if inner else "answered"
        yield f"{what} {quoted(('|' if chunks else '').join(after))}", CHANGED
    elif len(after) != len(before):
        yield f"passed on {counted(len(before), 'chunk')} as {len(after)}", CHANGED

    for update in (
        each for each in visit.updates if not isinstance(each, Text) and each not in got
    ):
        if isinstance(update, Refusal):
            yield "refused", ENDED
        elif isinstance(update, Stopped):
            yield f"stopped the run: {update.reason}", ENDED
        elif isinstance(update, ToolCall):
            yield f"reported the call as {spelt(update)}", CHANGED
        elif isinstance(update, ToolResult) and update.status == "denied":
            yield f"denied: {quoted(update.text)}", ENDED
        elif isinstance(update, ToolResult):
            what = "changed the result to" if inner else "answered"
            yield f"{what} {quoted(update.text)}", CHANGED
    if visit.error is not (inner.error if inner else None):
        yield from raised(visit)


def produced(visit: Visit, chunks: bool) -> Iterator[Note]:
    """What a model or a tool gave."""
    if text := pieces(visit.updates):
        yield quoted(("|" if chunks else "").join(text)), ""
    for update in visit.updates:
        if isinstance(update, ToolCall):
            yield f"asks for {spelt(update)}", ""
        elif isinstance(update, Refusal):
            yield "refused", ENDED
        elif isinstance(update, ToolResult):
            yield outcome(update)
    if isinstance(visit.error, GeneratorExit):
        yield "closed early", CHANGED
    elif isinstance(visit.error, asyncio.CancelledError):
        yield "cancelled", CHANGED
    yield from raised(visit)


def outcome(result: ToolResult) -> Note:
    if result.status == "ok":
        return quoted(result.text), ""
    return f"{result.status}: {quoted(result.text)}", ENDED


def raised(visit: Visit) -> Iterator[Note]:
    if isinstance(visit.error, Stop):
        yield f"stopped the run: {visit.error.reason}", ENDED
    elif isinstance(visit.error, Exception):
        yield f"raised {type(visit.error).__name__}", ENDED
