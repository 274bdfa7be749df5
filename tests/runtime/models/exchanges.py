"""One conversation with a real model: plain text, a cap, and a tool call with its answer.

`make test` replays it from cassettes/, and `make test-live` holds it with the live model.
To record the cassettes again, set up a server that speaks both formats, and run this file.
"""

import asyncio
from dataclasses import replace
from pathlib import Path

from callnext import Agent, Message, Session, Text, ToolCall, ToolResult, collect
from callnext.models import LiveModel, live_model, recording
from callnext.testing import request_for

CASSETTES = Path(__file__).parent / "cassettes"


def get_weather(city: str) -> str:
    """Get the weather in a city."""
    return f"It is sunny in {city}."


def worked_examples():
    """A very small model calls a tool only after it has seen it done."""
    for city in ("Paris", "Tokyo", "Cairo"):
        call = ToolCall(f"call{city}", "get_weather", {"city": city})
        yield Message("user", f"What is the weather in {city}?")
        yield Message("assistant", tool_calls=(call,))
        yield Message("tool", get_weather(city), tool_call_id=call.id)
        yield Message("assistant", get_weather(city))


async def streams_text_with_usage(model):
    response = await Agent(model, instructions="Answer in one sentence.").run("Say hello.")
    assert len([update for update in response.updates if isinstance(update, Text)]) > 1
    assert response.usage.input_tokens > 0 < response.usage.output_tokens


async def keeps_to_a_cap(model):
    response = await collect(model(request_for("Tell me a long story.", max_output_tokens=16)))
    assert response.usage.output_tokens <= 16
    assert "max_output_tokens" in response.stop_reason


async def calls_a_tool_and_answers(model):
    """A model is free not to call the tool, so it gets a few cities."""
    agent = Agent(model, tools=[get_weather], max_iterations=3)
    for city in ("Oslo", "Rome", "Lima", "Berlin", "Madrid", "London"):
        session = Session(list(worked_examples()))
        response = await agent.run(f"What is the weather in {city}?", session=session)
        results = [update for update in response.updates if isinstance(update, ToolResult)]
        if [result.text for result in results] == [get_weather(city)] and response.text:
            return
    raise AssertionError("The model never called the tool and then answered.")


EXCHANGES = [streams_text_with_usage, keeps_to_a_cap, calls_a_tool_and_answers]

if __name__ == "__main__":
    for api in ("chat", "responses"):
        live = LiveModel(replace(live_model().provider, api=api))
        with recording(CASSETTES / f"{api}.yaml", live) as model:
            for exchange in EXCHANGES:
                asyncio.run(exchange(model))
