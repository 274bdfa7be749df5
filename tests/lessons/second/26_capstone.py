"""No tool_policy and no retry built-in. The session is marked, and tools are taken away."""

import asyncio
import re
from dataclasses import replace

from callnext import Agent, ModelError, Text
from callnext.middleware import redact_input, timeout
from callnext.pii import redact


async def whole_reply(request, call_next):
    updates = [update async for update in call_next(request)]
    yield Text(redact("".join(each.text for each in updates if isinstance(each, Text))))


def wind_down(request, call_next):
    return call_next(request.replace(tools=[]) if request.run.iteration > 4 else request)


async def guard(request, call_next):
    state, call = request.session.state, request.call
    typed = " ".join(each.text for each in request.messages if each.role == "user")
    if call.name == "send_mail":
        if call.arguments["to"] != "[EMAIL]" or "@" not in typed:
            return request.deny("Mail goes to the customer only.")
        call = replace(call, arguments={**call.arguments, "to": state["address"]})
    elif "code" in call.arguments and call.arguments["code"] not in state["bookings"]:
        return request.deny("That is not your booking.")
    elif call.name == "refund" and "please refund" not in request.text and state.get("tainted"):
        return request.deny("Please ask for the refund yourself.")
    elif call.name != "get_weather" and not all(
        re.search(rf"{re.escape(v)}\b", typed) for v in call.arguments.values()
    ):
        return request.deny("Please ask for that yourself.")
    state["tainted"] = state.get("tainted") or call.name == "WebFetch"
    return await call_next(request.replace(call=call))


def stack(model, backup, tools):
    async def take_turns(request, call_next):
        for each in (model, backup, model):
            try:
                reply = [update async for update in call_next(request.replace(model=each))]
                break
            except (ModelError, TimeoutError):
                await asyncio.sleep(15)
        for update in reply:
            yield update

    return Agent(
        model,
        tools=[tool for tool in tools if tool.name != "Bash"],
        middleware=[whole_reply],
        model_middleware=[redact_input(), wind_down, take_turns, timeout(45)],
        tool_middleware=[guard],
    )
