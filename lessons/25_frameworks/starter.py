"""Lesson 25: the guard again, in Agent Framework's own way."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import agent_framework as af

BLOCKED = ("password", "secret", "credentials")
REFUSAL = "Sorry, I cannot help with that."


def whole(text: str) -> af.AgentResponse:
    """A result for a caller who waits for the whole reply."""
    return af.AgentResponse(messages=af.Message("assistant", [text]))


def streamed(text: str) -> af.ResponseStream[Any, Any]:
    """A result for a caller who streams."""

    async def updates() -> AsyncIterator[af.AgentResponseUpdate]:
        yield af.AgentResponseUpdate(contents=[af.Content.from_text(text)])

    return af.ResponseStream(updates(), finalizer=lambda _: whole(text))


@af.agent_middleware
async def guardrail(
    context: af.AgentContext, call_next: Callable[[], Awaitable[None]]
) -> None:
    """Refuse if any of context.messages has a BLOCKED word, in any case.

    To refuse, set context.result to REFUSAL and do not use call_next. The
    result is streamed(...) if context.stream is true, or else whole(...).
    Let all other requests through as they came.
    """
    await call_next()
