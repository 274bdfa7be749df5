"""Closes the run by hand, and chooses the last event in one place."""

import json
import logging
from collections.abc import AsyncIterator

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
    ending = "busy"
    try:
        with store.open((customer, name)) as session:
            if not session.pending:
                session.state.update(customer=customer)
                updates = agent.stream(text, session=session)
                try:
                    async for update in updates:
                        if event_for(update):
                            yield event_for(update)
                finally:
                    await updates.aclose()
                ending = "done"
    except Exception as error:
        if not isinstance(error, Busy):
            logging.getLogger("desk").error("Failed: %r", error)
            ending = "error"
    yield event(ending)
