"""Say what a layer did, by comparing what it was given with what it passed on."""

import asyncio
from collections.abc import Iterator, Sequence

from callnext import (
    Refusal,
    Request,
    Stop,
    Stopped,
    Text,
    ToolCall,
    ToolRequest,
    ToolResult,
    Update,
)

from ..output.blocks import Span, counted
from .actors import Actor
from .values import quoted, spelt


def pieces(updates: Sequence[Update]) -> list[str]:
    return [str(update.text) for update in updates if isinstance(update, Text)]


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


def coming_back(visit: Actor, chunks: bool) -> Iterator[Span]:
    """What is different about the updates that left this layer."""
    inner = visit.inner[-1] if visit.inner else None
    got = inner.updates if inner else []
    received = [update for child in visit.inner for update in child.updates]
    if visit.deferred_again:
        yield Span("deferred an approved call, so the runtime passed it on", "note")
    if asked := len(own_calls(visit)):
        yield Span(f"made {counted(asked, 'model call')} of its own", "note")
    if (
        inner
        and isinstance(inner.error, GeneratorExit | asyncio.CancelledError)
        and not visit.error
    ):
        yield Span("stopped reading", "note")
    elif inner and isinstance(inner.error, Exception) and not visit.error:
        yield Span(f"caught {type(inner.error).__name__}", "note")

    before, after = pieces(got), pieces(visit.updates)
    if isinstance(visit.error, Exception) or any(
        isinstance(each, Refusal) for each in visit.updates
    ):
        pass  # what became of the text no longer matters
    elif after and after == pieces(received):
        pass  # it passed on all that it got, from one call of `call_next` or from several
    elif after and len(visit.inner) > 1 and "".join(after) == "".join(pieces(received)):
        yield Span(f"passed on {counted(len(pieces(received)), 'chunk')} as {len(after)}", "note")
    elif "".join(after) != "".join(before):
        what = "changed the reply to" if inner else "answered"
        yield Span(f"{what} {quoted(('|' if chunks else '').join(after))}", "note")
    elif len(after) != len(before):
        yield Span(f"passed on {counted(len(before), 'chunk')} as {len(after)}", "note")

    if not visit.error and visit.kind == "layer" and not isinstance(visit.request, ToolRequest):
        passed = {type(update) for update in visit.updates}
        lost = [type(each) for each in got if type(each) not in (*passed, Text)]
        if lost and Refusal not in passed:
            names = ", ".join(kind.__name__ for kind in dict.fromkeys(lost))
            yield Span(f"did not pass on the {names}", "note")

    for update in (
        each for each in visit.updates if not isinstance(each, Text) and each not in received
    ):
        if isinstance(update, Refusal):
            yield Span("refused", "bad")
        elif isinstance(update, Stopped):
            yield Span(f"stopped the run: {update.reason}", "bad")
        elif isinstance(update, ToolCall):
            yield Span(f"reported the call as {spelt(update)}", "note")
        elif isinstance(update, ToolResult) and update.status == "denied":
            yield Span(f"denied: {quoted(update.text)}", "bad")
        elif isinstance(update, ToolResult) and update.status == "pending":
            yield Span("deferred the call: it waits for a person", "note")
        elif isinstance(update, ToolResult):
            what = "changed the result to" if inner else "answered"
            yield Span(f"{what} {quoted(update.text)}", "note")
    if not any(visit.error is child.error for child in visit.inner):
        yield from raised(visit)


def own_calls(visit: Actor) -> set[int]:
    """The model calls, such as a judge's, that began during this layer's turn and no other's."""
    beside = visit.outer.inner if visit.outer else []
    others = [each for each in (*visit.inner, *beside) if each is not visit]
    return set(visit.model_calls).difference(*(each.model_calls for each in others))


def produced(visit: Actor, chunks: bool) -> Iterator[Span]:
    """What a model or a tool gave."""
    if text := pieces(visit.updates):
        yield Span(quoted(("|" if chunks else "").join(text)))
    for update in visit.updates:
        if isinstance(update, ToolCall):
            yield Span(f"asks for {spelt(update)}")
        elif isinstance(update, Refusal):
            yield Span("refused", "bad")
        elif isinstance(update, ToolResult):
            yield outcome(update)
    if isinstance(visit.error, GeneratorExit):
        yield Span("closed early", "note")
    elif isinstance(visit.error, asyncio.CancelledError):
        yield Span("cancelled", "note")
    yield from raised(visit)


def outcome(result: ToolResult) -> Span:
    if result.status == "ok":
        return Span(quoted(result.text))
    return Span(f"{result.status}: {quoted(result.text)}", "bad")


def raised(visit: Actor) -> Iterator[Span]:
    if isinstance(visit.error, Stop):
        yield Span(f"stopped the run: {visit.error.reason}", "bad")
    elif isinstance(visit.error, Exception):
        yield Span(f"raised {type(visit.error).__name__}", "bad")
