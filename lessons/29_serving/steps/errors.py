import logging

from callnext import Text


async def endpoint(agent, text):
    try:
        async for update in agent.stream(text):
            if isinstance(update, Text):
                yield "text", update.text
    except Exception as error:
        yield "error", str(error)
