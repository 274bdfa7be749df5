from callnext import Message, Request, collect


async def turn(history, prompt, model):
    history.append(Message("user", prompt))
    if "password" in prompt.lower():
        return "Sorry, I cannot help with that."
    reply = await collect(model(Request(tuple(history))))
    history.append(Message("assistant", reply.text))
    return reply.text
