"""One guard, unchanged, inside each of three frameworks."""

import agent_framework as af
import agents as oa
from comparison import Clients

from callnext import Layer
from callnext.adapters import agent_framework, langchain, openai_agents


async def in_agent_framework(models: Clients, guard: Layer, text: str) -> str:
    agent = af.Agent(models.agent_framework)
    agent = agent_framework.adapt(agent, middleware=[guard])
    return (await agent.run(text)).text


async def in_langchain(models: Clients, guard: Layer, text: str) -> str:
    agent = langchain.adapt(models.langchain, middleware=[guard])
    state = await agent.ainvoke({"messages": [text]})
    return str(state["messages"][-1].text)


async def in_openai_agents(models: Clients, guard: Layer, text: str) -> str:
    agent = oa.Agent("help desk", model=models.openai_agents)
    runner = openai_agents.adapt(agent, middleware=[guard])
    return str((await runner.run(text)).final_output)


FRAMEWORKS = (in_agent_framework, in_langchain, in_openai_agents)
