"""Lesson 24: a span for each verdict, with no content in it."""

from collections.abc import Awaitable, Callable

from opentelemetry.trace import Tracer

from callnext import Layer, Next, Refusal, Request, Updates

# Given what the customer wrote, a rule returns a refusal, or None to allow it.
Rule = Callable[[str], Awaitable[str | None]]


def guard(name: str, rule: Rule, tracer: Tracer) -> Layer:
    async def layer(request: Request, call_next: Next) -> Updates:
        # Each of these defaults would copy an exception's message to the span.
        with tracer.start_as_current_span(
            f"guard {name}",
            record_exception=False,
            set_status_on_exception=False,
        ) as span:
            # This stands unless the rule returns, so no `except` is needed.
            span.set_attribute("guard.verdict", "error")
            refusal = await rule(request.text)
            verdict = "allow" if refusal is None else "refuse"
            span.set_attribute("guard.verdict", verdict)
        # Outside the `with`, so that no yield hands our span to the reader.
        if refusal is not None:
            yield Refusal(refusal)
            return
        async for update in call_next(request):
            yield update

    return layer
