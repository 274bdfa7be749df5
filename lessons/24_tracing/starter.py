"""Lesson 24: a span for each verdict, with no content in it."""

from collections.abc import Awaitable, Callable

from opentelemetry.trace import Tracer

from callnext import Layer, Next, Refusal, Request, Updates

# Given what the customer wrote, a rule returns a refusal, or None to allow it.
Rule = Callable[[str], Awaitable[str | None]]


def guard(name: str, rule: Rule, tracer: Tracer) -> Layer:
    """Make a guard from a rule. It works already, but leaves no record.

    Add one span named f"guard {name}". It is current while the rule runs,
    and has ended before the layer yields or uses call_next.

    Set its attribute "guard.verdict" to "allow", "refuse" or "error".
    An exception from the rule still reaches the caller.

    The span holds no prompt, no refusal and no exception's message.
    Keep all that the guard does now: streaming, refusing, passing errors on.
    """

    async def layer(request: Request, call_next: Next) -> Updates:
        refusal = await rule(request.text)
        if refusal is not None:
            yield Refusal(refusal)
            return
        async for update in call_next(request):
            yield update

    return layer
