import asyncio

from callnext import Agent, Tool, ToolCall, Usage
from callnext.models import ScriptedModel

LOOK = ToolCall("call_1", "look", {})


async def look():
    return "Nothing new."


def calls_made(work, first_cost, manual="Look."):
    """How many calls a run makes, of the two that the model would like."""
    model = ScriptedModel([LOOK, Usage(first_cost, 1)], "Done.")
    tools = [Tool(look, "look", manual)]
    agent = Agent(model, tools=tools, model_middleware=[work.budget])
    asyncio.run(agent.run("Any seats?"))
    return model.calls


def test_look_ahead__stops(work):
    """A call that would pass the budget is not made"""
    assert calls_made(work, 995) < 2, (
        "The first call used 995 tokens, and the second was sent too, though it cannot fit in "
        "the 5 that are left. Add the estimate of this request to what the run has used."
    )


def test_look_ahead__tools(work):
    """The tools count too"""
    assert calls_made(work, 10, "word " * 1_000) == 0, (
        "A tool's description alone had over 1,000 tokens, and the model was called. "
        "Give `estimate_tokens` both `request.messages` and `request.tools`."
    )


def test_look_ahead__allows(work):
    """A call that fits is made"""
    assert calls_made(work, 700) == 2, (
        "The first call used 700 tokens, and the second is small, but the run was stopped. "
        "Stop only if the sum is over 1,000."
    )


def test_charge(work):
    """Each call is charged what it cost"""
    model = ScriptedModel([LOOK, Usage(90, 10)], ["Done.", Usage(180, 20)])
    agent = Agent(model, tools=[look], model_middleware=[work.charge])
    asyncio.run(agent.run("Any seats?"))
    assert work.CHARGES == [100, 200], (
        f"One run made a call of 100 tokens, and then one of 200. CHARGES holds {work.CHARGES}. "
        "What was the run's total just before the second call?"
    )
