"""Lesson 03: a guard that keeps the help desk on topic."""

from callnext import Next, Refusal, Request, Updates

TOPICS = ("weather", "flight", "hotel", "booking", "refund", "bag")
OFF_TOPIC = "I can only help with travel."


async def topic_guard(request: Request, call_next: Next) -> Updates:
    # Lower-case a copy for the comparison. The model gets the original.
    text = request.text.lower()
    # One topic is enough, so look at all of them before deciding.
    if not any(topic in text for topic in TOPICS):
        yield Refusal(OFF_TOPIC)
        # A yield only pauses. Without this, the model would be called anyway.
        return
    async for update in call_next(request):
        yield update
