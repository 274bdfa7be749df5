"""A desk that refunds any amount, and a stand-in for a restart."""

import json
import re
from dataclasses import dataclass, field

from pydantic import PositiveInt

from callnext import Agent, Next, Request, Session, ToolCall, ToolLayer
from callnext.models.scripted import Reply
from callnext_tutor.helpdesk import INSTRUCTIONS, find_booking, help_desk


@dataclass
class Bank:
    paid: list[int] = field(default_factory=list)

    async def refund(self, code: str, amount: PositiveInt) -> str:
        """Pay back some dollars of a booking."""
        find_booking(code)  # an unknown code fails, and pays nothing
        self.paid.append(amount)
        return f"Refunded ${amount} for {code}."


def desk_with(model: Next, bank: Bank, *layers: ToolLayer) -> Agent:
    return Agent(
        model,
        instructions=INSTRUCTIONS,
        tools=[bank.refund],
        tool_middleware=layers,
    )


def restarted(session: Session) -> Session:
    stored = json.dumps(session.to_dict())
    return Session.from_dict(json.loads(stored))


def script(request: Request) -> Reply:
    """Asks for one refund for each amount in the prompt."""
    if request.messages[-1].role == "tool":
        return help_desk(request)
    code = [*re.findall(r"BK-\d{6}", request.text), "BK-104233"][0]
    amounts = re.findall(r"\$(\d{1,9})", request.text.replace(",", ""))
    first = len(request.messages)  # so that no id is used twice
    return [
        ToolCall(f"call_{n}", "refund", {"code": code, "amount": int(amount)})
        for n, amount in enumerate(amounts, first)
    ] or "I can refund an amount, such as $50."
