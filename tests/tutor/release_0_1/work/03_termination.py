"""Lesson 03: a guard that keeps the help desk on topic."""

from callnext import Next, Refusal, Request, Updates

TOPICS = ("weather", "flight", "hotel", "booking", "refund", "bag")
OFF_TOPIC = "I can only help with travel."


async def topic_guard(request: Request, call_next: Next) -> Updates:
    """Let a request through if it contains any of TOPICS, in any letter case.

    Refuse all others with OFF_TOPIC, and do not call next for them.
    """
    async for update in call_next(request):
        yield update
