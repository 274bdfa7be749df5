"""Lesson 15: a cache for the tools that only read."""

from callnext import ToolNext, ToolRequest, ToolResult

READ_ONLY = ("get_booking", "get_weather")


async def cache_reads(request: ToolRequest, call_next: ToolNext) -> ToolResult:
    # In the run's state, so that one customer never gets another's result.
    cache: dict[str, ToolResult] = request.run.state.setdefault("reads", {})
    call = request.call
    if call.name not in READ_ONLY:
        # After a refund, the booking that we remember is out of date.
        cache.clear()
        return await call_next(request)
    # Not the id, which is new for every call.
    key = f"{call.name} {call.arguments}"
    if key in cache:
        return cache[key]
    result = await call_next(request)
    # A failure is a result too, and the next try may go better.
    if result.status == "ok":
        cache[key] = result
    return result
