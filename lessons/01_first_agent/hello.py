import asyncio

from callnext import Agent
from callnext.models import ScriptedModel


async def main() -> None:
    agent = Agent(ScriptedModel("Good morning."))
    async for update in agent.stream("Hello"):
        print(update)


asyncio.run(main())
