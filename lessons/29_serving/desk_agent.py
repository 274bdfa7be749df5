"""The help desk's agent: its tools and its guards."""

from collections.abc import Sequence

from desk_store import Store

from callnext import Agent, Next, Tool, ToolRequest, ToolResult
from callnext import middleware as guards

OWNERS = {"BK-104233": "kim", "BK-550912": "omar"}
PRICES = {"BK-104233": 420, "BK-550912": 310}


async def own_booking(request: ToolRequest) -> ToolResult:
    owner = OWNERS.get(request.call.arguments["code"])
    if owner != request.session.state["customer"]:
        return request.deny("You have no booking with that code.")
    return request.defer()


def desk(model: Next, store: Store, tools: Sequence[Tool] = ()) -> Agent:
    async def refund(code: str) -> str:
        """Pay back the price of a booking, such as BK-123456."""
        if store.pay(code, PRICES[code]):
            return f"Refunded ${PRICES[code]} for {code}."
        return f"{code} has already been refunded."

    return Agent(
        model,
        instructions="You are a travel company's help desk. Be brief.",
        tools=[refund, *tools],
        middleware=[
            guards.limit_input(2_000),
            guards.block_words(["password"]),
            guards.redact_output(),
        ],
        model_middleware=[guards.token_budget(100_000)],
        tool_middleware=[
            guards.tool_policy({"get_weather": "allow", "refund": own_booking})
        ],
        tool_timeout=10,
    )
