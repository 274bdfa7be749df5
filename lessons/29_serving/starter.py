"""Lesson 29: the endpoint. A web framework sends on what `chat` yields."""

import json
import logging
from collections.abc import AsyncIterator
from contextlib import aclosing

from desk_store import Busy, Store

from callnext import Agent, Refusal, Stopped, Text, Update


def event(kind: str, text: str = "") -> str:
    return f"event: {kind}\ndata: {json.dumps(text)}\n\n"


def event_for(update: Update) -> str:
    """The event for an update, or "" if it is not for the customer."""
    if isinstance(update, Text):
        return event("text", update.text)
    if isinstance(update, Refusal):
        return event("refusal", update.text)
    if isinstance(update, Stopped):
        return event("stopped", update.reason)
    return ""


async def chat(
    agent: Agent, store: Store, customer: str, name: str, text: str
) -> AsyncIterator[str]:
    """Answer `text`, in the conversation that the customer calls `name`.

    Use `with store.open((customer, name)) as session:`, and set
    session.state["customer"] before the run. Yield each update's event as it
    arrives, and event("done") once the session is saved.

    If store.open raises Busy, or session.pending is not empty, yield only
    event("busy"). After any other exception, log it and end with
    event("error"). If the reader leaves, the turn so far must be saved.
    """
    async for update in agent.stream(text):
        if sent := event_for(update):
            yield sent
    yield event("done")
