"""Lesson 05: put four layers in order. Only `stack`, at the end, changes."""

import re

from callnext import Agent, Next, Refusal, Request, Update, Updates

LOG: list[str] = []
CACHE: dict[str, list[Update]] = {}


async def audit(request: Request, call_next: Next) -> Updates:
    """Log each request, and how it ended."""
    outcome = "done"
    async for update in call_next(request):
        if isinstance(update, Refusal):
            outcome = "refused"
        yield update
    LOG.append(f"{outcome}: {request.text}")


async def cache(request: Request, call_next: Next) -> Updates:
    """Remember whatever next gave, and replay it for the same text."""
    if request.text not in CACHE:
        CACHE[request.text] = [update async for update in call_next(request)]
    for update in CACHE[request.text]:
        yield update


async def guard(request: Request, call_next: Next) -> Updates:
    """Refuse harmful requests."""
    if "harmful" in request.text.lower():
        yield Refusal("I can't help with harmful requests.")
        return
    async for update in call_next(request):
        yield update


def mask(request: Request, call_next: Next) -> Updates:
    """Hide e-mail addresses from everything further in."""
    masked = re.sub(r"\S+@\S+", "[address]", request.text)
    return call_next(request.replace(text=masked))


def stack(model: Next) -> Agent:
    # Outside the audit, so that the audit never sees an address.
    agent = Agent(model).use(mask)
    # Outside the guard and the cache, since either may answer by itself.
    agent = agent.use(audit)
    # Outside the cache, so that a refusal never passes through the cache.
    agent = agent.use(guard)
    return agent.use(cache)
