import asyncio

from callnext import Refusal, Text


async def voucher(request, call_next):
    state = request.session.state
    given = state.get("given", False)
    await asyncio.sleep(0.01)  # ask whether the flight was late
    if given:
        yield Refusal("You have had your voucher.")
        return
    yield Text("Here is $20.")
    state["given"] = True
