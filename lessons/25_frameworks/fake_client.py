"""A fake model for the real Agent Framework. It needs no server."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

import agent_framework as af


class FakeClient(
    af.FunctionInvocationLayer[Any],
    af.ChatMiddlewareLayer[Any],
    af.BaseChatClient[Any],
):
    """It keeps the texts of each call."""

    def __init__(self) -> None:
        super().__init__()
        self.calls: list[list[str]] = []

    def _inner_get_response(
        self, *, messages: Sequence[af.Message], stream: bool, **others: Any
    ) -> Any:
        async def updates() -> AsyncIterator[af.ChatResponseUpdate]:
            for piece in ("Two ", "seats."):
                yield af.ChatResponseUpdate(
                    contents=[af.Content.from_text(piece)]
                )

        self.calls.append([message.text for message in messages])
        reply = self._build_response_stream(updates())
        return reply if stream else reply.get_final_response()
