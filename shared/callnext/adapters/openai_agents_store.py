"""Where a session of the OpenAI Agents SDK keeps the layers' state.

A session stores only items. So the state goes in with a reply, under `provider_data`, which the SDK
never sends. It is taken off again on the way out, so the results of a run never hold it.
"""

from functools import wraps
from typing import Any

import agents as oa

from .saved_state import KEY, dump, load


def carrying(session: Any, state: dict[Any, Any]) -> Any:
    """The session to give to the runner. One that the provider writes cannot keep our fields."""
    remote = oa.OpenAIConversationsSession | oa.OpenAIResponsesCompactionSession
    return session if session is None or isinstance(session, remote) else Carrier(session, state)


class Carrier:
    def __init__(self, session: Any, state: dict[Any, Any]) -> None:
        @wraps(session.get_items)  # the SDK reads the signature to decide what to pass
        async def get_items(*given: Any, **named: Any) -> list[Any]:
            items = await session.get_items(*given, **named)
            texts = [data[KEY] for data in map(data_of, items) if KEY in data]
            load(state, texts[-1] if texts else None)
            return [without_state(item) for item in items]

        @wraps(session.add_items)
        async def add_items(items: list[Any], **named: Any) -> None:
            items = list(items)
            replies = [at for at, item in enumerate(items) if is_reply(item)]
            if replies and (text := dump(state)):
                last = items[replies[-1]]
                items[replies[-1]] = {**last, "provider_data": {**data_of(last), KEY: text}}
            await session.add_items(items, **named)

        @wraps(session.pop_item)  # the SDK compares what it pops with what it added
        async def pop_item(**named: Any) -> Any:
            item = await session.pop_item(**named)
            return item and without_state(item)

        self._session = session
        self.get_items, self.add_items, self.pop_item = get_items, add_items, pop_item

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)


def is_reply(item: Any) -> bool:
    return (item.get("type"), item.get("role")) in [
        ("message", "assistant"),
        ("function_call", None),
    ]


def data_of(item: Any) -> dict[str, Any]:
    return item.get("provider_data") or {}


def without_state(item: Any) -> Any:
    if KEY not in data_of(item):
        return item
    rest = {key: value for key, value in item.items() if key != "provider_data"}
    data = {key: value for key, value in data_of(item).items() if key != KEY}
    return rest | {"provider_data": data} if data else rest
