import asyncio

from agents import Agent, OpenAIChatCompletionsModel
from openai import AsyncOpenAI

from callnext.adapters.openai_agents import adapt
from callnext.middleware import redact_output

agent = Agent("help desk", model=OpenAIChatCompletionsModel("gpt-4.1-mini", AsyncOpenAI()))
runner = adapt(agent, middleware=[redact_output()])
print(asyncio.run(runner.run("Who booked my trip?")).final_output)
