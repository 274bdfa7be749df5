"""OpenTelemetry spans for a run, its model calls and its tool calls."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from .._names import built_in, label_of
from ..agent import Agent
from ..errors import Stop
from ..messages import Refusal, Stopped, ToolResult, Updates, Usage
from ..models.live import LiveModel
from ..request import Next, Request, ToolNext, ToolRequest
from ..run import Run

if TYPE_CHECKING:
    from opentelemetry.trace import Span, TracerProvider


def traced(agent: Agent, tracer_provider: "TracerProvider | None" = None) -> Agent:
    """A copy of `agent` that makes spans, named by the GenAI semantic conventions.

    `invoke_agent NAME` is outermost on the run seam, so a refused run has a span too.
    `chat MODEL` is innermost on the model seam, so each retry and fallback has its own.
    `execute_tool NAME` is outermost on the tool seam, so it covers guards and denials. A call to
    an unknown tool, or with wrong arguments, never reaches that seam and has no span.

    Spans hold names, call ids, token counts, `error.type` and `callnext.outcome`, which is one of
    ok, refused, stopped, denied, cancelled and error. A model call that `timeout` cut short is
    cancelled. Spans never hold a message, an argument, a result, a refusal, a stop reason or
    the text of an exception. A live model's provider is "azure.ai.openai" for Foundry and "openai"
    for any other server. A model of your own has the provider "callnext", and goes by its `label`.

    A span is current for the code inside it, and never for the reader of the stream. Spans go to
    `tracer_provider`, or else to the global one, which drops them until you set one up.
    Call this last, since a model layer that is added later would sit inside the `chat` span.
    """
    from opentelemetry import trace

    if not isinstance(agent, Agent):
        raise TypeError("traced is not a layer. It takes a whole agent: agent = traced(agent).")
    tracer = trace.get_tracer("callnext", tracer_provider=tracer_provider)

    def start(operation: str, subject: str, attributes: dict[str, Any]) -> "Span":
        return tracer.start_span(
            f"{operation} {subject}",
            kind=trace.SpanKind.CLIENT if operation == "chat" else trace.SpanKind.INTERNAL,
            attributes={"gen_ai.operation.name": operation, **attributes},
        )

    def run_span(request: Request, call_next: Next) -> Updates:
        name = request.run.agent_name
        attributes = {"gen_ai.agent.name": name, **describe(request)}
        return spanned(call_next(request), start("invoke_agent", name, attributes), request.run)

    def model_span(request: Request, call_next: Next) -> Updates:
        attributes = {"gen_ai.request.stream": True, **describe(request)}
        name = attributes["gen_ai.request.model"]
        return spanned(call_next(request), start("chat", name, attributes))

    async def tool_span(request: ToolRequest, call_next: ToolNext) -> ToolResult:
        call = request.call
        attributes = {"gen_ai.tool.name": call.name, "gen_ai.tool.call.id": call.id}
        span = start("execute_tool", call.name, {"gen_ai.tool.type": "function", **attributes})
        try:
            # Left on, these two would copy an exception's message into the span.
            with trace.use_span(span, record_exception=False, set_status_on_exception=False):
                result = await call_next(request)
        except BaseException as error:
            end(span, outcome_of(error), error)
            raise
        end(span, result.status, result.error)
        return result

    return replace(
        agent,
        middleware=(built_in(run_span, "run", name="traced"), *agent.middleware),
        model_middleware=(*agent.model_middleware, built_in(model_span, "model", name="traced")),
        tool_middleware=(built_in(tool_span, "tool", name="traced"), *agent.tool_middleware),
    )


async def spanned(updates: Updates, span: "Span", run: Run | None = None) -> Updates:
    """Pass the stream on, and end the span with it. Usage comes from `run`, if given."""
    from opentelemetry import context, trace

    inside, updates = trace.set_span_in_context(span), aiter(updates)
    outcome, usage, failure = "ok", None, None
    try:
        while True:
            outside = context.get_current()
            token = context.attach(inside)  # for this step only, so never across the `yield`
            try:
                update = await anext(updates)
            except StopAsyncIteration:
                break
            finally:
                inside = context.get_current()  # a layer further in may have a span open
                context.detach(token)
            if isinstance(update, Usage):
                usage = update
            elif isinstance(update, Refusal):
                outcome = "refused"
            elif isinstance(update, Stopped):
                outcome = "stopped"
            yield update
    except BaseException as error:
        if outcome == "ok" or isinstance(error, Exception):  # leaving after a refusal is normal
            outcome, failure = outcome_of(error), error
        if trace.get_current_span() is span:  # put back by such a layer, as it was closed
            context.attach(outside)
        raise
    finally:
        if run is not None:
            usage = run.usage
            if outcome == "ok" and run.stop_reason is not None:  # a layer swallowed the Stopped
                outcome = "stopped"
        if usage is not None:
            span.set_attribute("gen_ai.usage.input_tokens", usage.input_tokens)
            span.set_attribute("gen_ai.usage.output_tokens", usage.output_tokens)
            span.set_attribute("callnext.usage.estimated", usage.estimated)
        end(span, outcome, failure)


def describe(request: Request) -> dict[str, Any]:
    model = request.model
    provider, name = "callnext", label_of(model)
    if isinstance(model, LiveModel):
        provider = "azure.ai.openai" if model.provider.is_foundry else "openai"
        name = model.provider.model
    attributes: dict[str, Any] = {"gen_ai.provider.name": provider, "gen_ai.request.model": name}
    if request.max_output_tokens is not None:
        attributes["gen_ai.request.max_tokens"] = request.max_output_tokens
    return attributes


def outcome_of(error: BaseException) -> str:
    if isinstance(error, Stop):
        return "stopped"
    return "error" if isinstance(error, Exception) else "cancelled"


def end(span: "Span", outcome: str, error: BaseException | None) -> None:
    from opentelemetry.trace import StatusCode

    span.set_attribute("callnext.outcome", outcome)
    if outcome == "error":
        span.set_attribute("error.type", "_OTHER" if error is None else type(error).__qualname__)
        span.set_status(StatusCode.ERROR)
    span.end()
