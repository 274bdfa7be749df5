from contextlib import aclosing


async def endpoint(agent, store, key, text):
    with store.open(key) as session:
        run = agent.stream(text, session=session)
        async for update in run:
            yield update
