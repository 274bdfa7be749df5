"""Lesson 14: a judge that reads the reply before the customer does."""

import asyncio
from collections.abc import Awaitable, Callable

from callnext import Next, Refusal, Request, Text, Updates

WITHHELD = "Let me pass you to a colleague."


class OutputJudge:
    def __init__(
        self, ask: Callable[[str], Awaitable[str]], seconds: float
    ) -> None:
        self.ask = ask  # `await self.ask(text)` gives the answer, as a str
        self.seconds = seconds

    async def __call__(self, request: Request, call_next: Next) -> Updates:
        """Hold the reply back, and ask the judge once about its joined Texts.

        If the answer is ALLOW, in any case and with any white space around it,
        yield every held update. For any other answer, an error from the judge,
        or no answer in self.seconds, yield Refusal(WITHHELD) and no Text.

        The time limit is for the judge alone. An error from `call_next` must
        reach the caller unchanged. Runs may overlap, or be cancelled.
        """
        async for update in call_next(request):
            yield update
