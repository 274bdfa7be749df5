from contextlib import aclosing


async def first_update(agent):
    stream = agent.stream("Is my flight on time?")
    async for update in stream:
        return update
