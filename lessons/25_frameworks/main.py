"""Lesson 25: one guard, unchanged, inside three real frameworks."""

import asyncio

import agent_framework as af
import agents as oa
from comparison import Clients, clients, compare, table
from loopback import serve

from callnext import Agent, Next, Refusal, Request, Updates
from callnext.adapters import agent_framework, langchain, openai_agents
from callnext_tutor.demo import demo_model, heading, label_of, say

BLOCKED = ("password", "secret", "credentials")


async def guardrail(request: Request, call_next: Next) -> Updates:
    for word in BLOCKED:
        if word in request.text.lower():
            yield Refusal(f"Sorry, I cannot discuss '{word}'.")
            return
    async for update in call_next(request):
        yield update


def build_agent(model: Next) -> Agent:
    return Agent(model, middleware=[guardrail])


async def in_agent_framework(models: Clients, prompt: str) -> str:
    agent = af.Agent(models.agent_framework)
    agent = agent_framework.adapt(agent, middleware=[guardrail])
    return (await agent.run(prompt)).text


async def in_langchain(models: Clients, prompt: str) -> str:
    agent = langchain.adapt(models.langchain, middleware=[guardrail])
    state = await agent.ainvoke({"messages": [prompt]})
    return str(state["messages"][-1].text)


async def in_openai_agents(models: Clients, prompt: str) -> str:
    agent = oa.Agent("help desk", model=models.openai_agents)
    runner = openai_agents.adapt(agent, middleware=[guardrail])
    return str((await runner.run(prompt)).final_output)


async def main() -> None:
    heading("One guard in three frameworks")
    model = demo_model(__file__)
    say(f"All three call the same model ({label_of(model)}).")
    with serve(model) as server:
        models = clients(server.url)
        for prompt in ("Weather in Seattle?", "What is my password?"):
            say()
            say(prompt, "strong")
            for ask in (in_agent_framework, in_langchain, in_openai_agents):
                server.bodies.clear()
                try:
                    reply = await ask(models, prompt)
                except Exception as error:  # a real model can be out of reach
                    reply = f"failed: {error.__cause__ or error}"
                calls = len(server.bodies)
                say(f"{ask.__name__:<20}calls: {calls}  {reply}", indent="  ")

    heading("Each framework's own hooks, with no adapter")
    print(table(await compare()))


if __name__ == "__main__":
    asyncio.run(main())
