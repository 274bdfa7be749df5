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
    try:
        # With the customer in the key, nobody can open another's session.
        with store.open((customer, name)) as session:
            if session.pending:  # a new message would cancel the refund
                raise Busy
            session.state["customer"] = customer
            run = agent.stream(text, session=session)
            # Inside the `with`, so that the turn ends before it is saved.
            async with aclosing(run):
                async for update in run:
                    if sent := event_for(update):
                        yield sent
        # Outside it, so that her next message does not find it locked.
        yield event("done")
    except Busy:
        yield event("busy")
    except Exception:
        logging.exception("A turn failed.")
        yield event("error")
