from callnext import Text


async def reply_of(updates):
    reply = ""
    async for update in updates:
        reply += update.text
    return reply
