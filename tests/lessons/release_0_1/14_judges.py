"""Lesson 14: a judge that reads the reply before the customer does."""

import asyncio
from collections.abc import Awaitable, Callable

from callnext import Next, Refusal, Request, Text, Updates

WITHHELD = "Let me pass you to a colleague."


class OutputJudge:
    def __init__(
        self, ask: Callable[[str], Awaitable[str]], seconds: float
    ) -> None:
        self.ask = ask
        self.seconds = seconds

    async def __call__(self, request: Request, call_next: Next) -> Updates:
        # Outside the `try`, so that the model's errors still reach the caller.
        held = [update async for update in call_next(request)]
        text = "".join(u.text for u in held if isinstance(u, Text))
        try:
            async with asyncio.timeout(self.seconds):  # no yield in here
                verdict = await self.ask(text)
        except Exception:  # TimeoutError is one
            verdict = "no answer"
        # Name the one answer that passes. All the others then fail closed.
        if verdict.strip().upper() != "ALLOW":
            yield Refusal(WITHHELD)
            return
        for update in held:
            yield update
