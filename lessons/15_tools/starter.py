"""Lesson 15: a cache for the tools that only read."""

from callnext import ToolNext, ToolRequest, ToolResult

READ_ONLY = ("get_booking", "get_weather")


async def cache_reads(request: ToolRequest, call_next: ToolNext) -> ToolResult:
    """Answer a repeated call to a READ_ONLY tool without `call_next`.

    A call is repeated if this run has made one with the same name and the
    same arguments. Remember only results whose status is "ok".

    Any other tool always runs. It may change what a read would give, even
    if it fails, so forget every remembered result.

    Keep the cache under one key of request.run.state. Pass on each result
    or exception from `call_next` unchanged.
    """
    return await call_next(request)
