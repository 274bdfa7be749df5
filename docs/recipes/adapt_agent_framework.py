import asyncio

import agent_framework as af
from agent_framework.openai import OpenAIChatCompletionClient

from callnext.adapters.agent_framework import adapt
from callnext.middleware import redact_output

agent = af.Agent(OpenAIChatCompletionClient(model="gpt-4.1-mini"))
agent = adapt(agent, middleware=[redact_output()])
print(asyncio.run(agent.run("Who booked my trip?")).text)
