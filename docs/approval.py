import asyncio
import json

from callnext import Agent, Session, ToolCall
from callnext.middleware import require_approval
from callnext.models import ScriptedModel


def refund(amount: int) -> str:
    return f"Refunded {amount}."


model = ScriptedModel(ToolCall("c1", "refund", {"amount": 900}), "It is on its way.")
agent = Agent(model, tools=[refund], tool_middleware=[require_approval(later=True)])

session = Session()
[call] = asyncio.run(agent.run("Refund my trip.", session=session)).pending
saved = json.dumps(session.to_dict())

session = Session.from_dict(json.loads(saved))  # later, in any process
assert asyncio.run(agent.resume(session, {call.id: True})).text == "It is on its way."
assert asyncio.run(agent.resume(session, {call.id: True})).text == ""  # it ran only once
