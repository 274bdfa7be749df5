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
    # A caller can send several messages at once, so read them all.
    text = "\n".join(message.text for message in context.messages).lower()
    if any(word in text for word in BLOCKED):
        # There are two kinds of caller here, and each needs its own result.
        answer = streamed if context.stream else whole
        context.result = answer(REFUSAL)
        # Setting a result does not end the run: call_next would overwrite it.
        return
    await call_next()
