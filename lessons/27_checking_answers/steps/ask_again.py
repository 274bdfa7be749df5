from quotes import problem_with

from callnext import Message, Refusal, collect


async def valid_quote(request, call_next):
    for _ in range(2):
        reply = await collect(call_next(request))
        problem = problem_with(reply.text)
        if not problem:
            for update in reply.updates:
                yield update
            return
        added = [Message("assistant", reply.text), Message("user", problem)]
    yield Refusal("Sorry, I could not make a quote.")
