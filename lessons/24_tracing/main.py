"""Lesson 24: spans say where the time went, and should say no more."""

import asyncio

from opentelemetry import trace
from waterfall import Waterfall

from callnext import (
    Agent,
    ModelError,
    Next,
    Request,
    ToolNext,
    ToolRequest,
    ToolResult,
    Updates,
)
from callnext.clock import run_on_fake_clock
from callnext.middleware import redact_input, retry, traced
from callnext.models import ScriptedModel
from callnext_tutor.demo import demo_model, heading, show
from callnext_tutor.helpdesk import HelpDesk, help_desk

waterfall = Waterfall()  # it keeps spans here, to draw them
tracer = waterfall.provider.get_tracer("helpdesk")


async def tool_span(request: ToolRequest, call_next: ToolNext) -> ToolResult:
    with tracer.start_as_current_span(f"tool {request.call.name}") as span:
        result = await call_next(request)
        span.set_attribute("helpdesk.status", result.status)
        return result


def log_prompt(request: Request, call_next: Next) -> Updates:
    trace.get_current_span().set_attribute("helpdesk.prompt", request.text)
    return call_next(request)


async def get_booking(code: str) -> str:
    """Look up a booking by its code, such as BK-123456."""
    with tracer.start_as_current_span("search archive"):
        await asyncio.sleep(5)
    return await HelpDesk().get_booking(code)


async def distant(request: Request) -> Updates:
    """A scripted model that takes a second, and is busy at first."""
    await asyncio.sleep(1)
    if request.run.model_calls == 1:
        raise ModelError("The provider is busy.", transient=True)
    async for update in ScriptedModel(help_desk)(request):
        yield update


def build_agent(model: Next) -> Agent:
    layers = [retry(wait=1, jitter=0)]
    agent = Agent(model, tools=[get_booking], model_middleware=layers)
    return traced(agent, waterfall.provider)


async def main() -> None:
    heading("A span made by hand")
    model = demo_model(__file__)
    agent = Agent(model, tools=[get_booking], tool_middleware=[tool_span])
    await show(agent, "Where does BK-104233 go?")
    waterfall.draw("helpdesk.status")

    heading("Spans on all three seams")
    await build_agent(distant).run("Where does BK-104233 go?")
    waterfall.draw()

    for title, layers in {
        "[log_prompt, redact_input()]": [log_prompt, redact_input()],
        "[redact_input(), log_prompt]": [redact_input(), log_prompt],
    }.items():
        heading(f"model_middleware={title}")
        agent = Agent(model, model_middleware=layers)
        agent = traced(agent, waterfall.provider)
        await agent.run("Hello, I am kim@example.org")
        waterfall.draw("helpdesk.prompt")


if __name__ == "__main__":
    run_on_fake_clock(main())
