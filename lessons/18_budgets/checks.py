import asyncio
from contextlib import aclosing
from datetime import date

from callnext import (
    Agent,
    Message,
    ModelError,
    Session,
    Text,
    Tool,
    ToolCall,
    Usage,
    estimate_tokens,
)
from callnext.testing import FakeNext, run_layer
from callnext_tutor.checking import rules

TWENTY_CENTS, SIXTY_CENTS = Usage(60_000, 10_000), Usage(300_000, 0)


def run(work, model, who="kim", prompt="Hello"):
    agent = Agent(model, model_middleware=[work.allowance])
    return agent.run(prompt, session=Session(state={"customer": who}))


def is_served(work, who="kim", prompt="Hello", usage=None):
    model = FakeNext("An answer.", usage or Usage(0, 0))
    response = asyncio.run(run(work, model, who, prompt))
    assert model.calls or response.stop_reason, (
        f'{who} sent "{prompt[:20]}". Your layer neither used `call_next` nor stopped the run. '
        "To turn a call down, raise Stop(reason)."
    )
    assert response.stop_reason or response.updates[:1] == (
        Text("An answer."),
    ), (
        f'The model said "An answer.", and {who} got {list(response.updates)}. Yield every update.'
    )
    return model.calls > 0


def test_stops_when_spent(work):
    """A customer is served until her 50 cents are gone"""
    for who, usage, cents, expected in (
        ("kim", TWENTY_CENTS, 20, 3),
        ("omar", Usage(40_000, 0), 8, 7),
        ("ana", Usage(0, 40_000), 32, 2),
    ):
        served = sum(is_served(work, who, usage=usage) for _ in range(10))
        assert served == expected, (
            f"{who} started 10 conversations, and each call cost {cents} cents. The model was "
            f"called in {served} of them. Expected {expected}. SPENT holds {work.SPENT}, and ALLOWANCE is {work.ALLOWANCE}. "
            "Her total should grow by each call's cost(), output too, until it stops her."
        )


def test_each_customer_and_day(work):
    """Another customer, or another day, starts from zero"""
    day = date(2030, 5, 3)
    work.today = lambda: day
    is_served(work, usage=SIXTY_CENTS)
    assert not is_served(work), (
        "kim spent 60 cents, and was served again on the same day. Expected a Stop."
    )
    assert is_served(work, "omar"), (
        "kim spent 60 cents, and then omar was stopped. Is the customer part of your key?"
    )
    day = date(2030, 5, 4)
    assert is_served(work), (
        "kim spent 60 cents yesterday, and was stopped today. Call today() for every request, "
        "and make the date part of your key."
    )


def test_looks_before_spending(work):
    """A request that would pass the allowance is not sent"""
    is_served(work, usage=Usage(200_000, 0))
    assert not is_served(work, prompt="word " * 48_000), (
        "kim had 10 cents left, and sent about 60,000 tokens, which cost 12. The model was "
        "called. Add the cost of estimate_tokens(request.messages, request.tools) before you "
        "compare with ALLOWANCE."
    )
    assert is_served(work, prompt="word " * 32_000), (
        "kim had 10 cents left, and sent about 40,000 tokens, which cost 8. She was stopped. "
        "Price the estimate at INPUT_PRICE, and charge nothing for a call that was not made."
    )


def test_estimate_is_exact(work):
    """The estimate counts the tools, and the last cent may be spent"""
    manual = Tool(lambda: None, "look", "word " * 48_000)
    model = FakeNext("An answer.", Usage(0, 0))
    is_served(work, usage=Usage(200_000, 0))
    agent = Agent(model, tools=[manual], model_middleware=[work.allowance])
    asyncio.run(agent.run("Hi", session=Session(state={"customer": "kim"})))
    assert not model.calls, (
        "kim had 10 cents left, and a tool's description would cost 12. The model was called. "
        "Pass request.tools to estimate_tokens as well."
    )
    hello = estimate_tokens([Message("user", "Hello")])
    is_served(work, "omar", usage=Usage(250_000 - hello, 0))
    assert is_served(work, "omar"), (
        "omar's request would bring him to exactly 50 cents, and he was stopped. "
        "Stop only if the sum is over ALLOWANCE. And add to SPENT only what a call really cost, not its estimate."
    )
    whole_day = "word" * (250_000 - estimate_tokens([Message("user", "")]))
    assert is_served(work, "ana", whole_day), (
        "ana's first request of the day would cost exactly 50 cents, and she was stopped. "
        "A customer who is not in SPENT yet has spent 0."
    )


def test_charges_each_call_once(work):
    """In a loop, each model call is charged once"""
    model = FakeNext(ToolCall("call_1", "look", {}), Usage(40_000, 0))
    asyncio.run(run(work, model))
    assert model.calls == 7, (
        f"One run went round and round at 8 cents a call, and made {model.calls} calls. "
        "Expected 7. request.run.usage is the run's total, so charge only what it grew by."
    )


def test_charges_unfinished_calls(work):
    """A call that fails or is abandoned is charged too"""
    try:
        asyncio.run(run(work, FakeNext(SIXTY_CENTS, ModelError("It broke."))))
    except ModelError:
        pass
    else:
        raise AssertionError(
            "The model raised ModelError, and the caller never got it. Do not catch it."
        )
    assert not is_served(work), (
        "kim's call cost 60 cents and then failed, and she was served again. A failed call yields "
        "no Usage and skips the lines after your loop. Read request.run.usage in a `finally`."
    )

    async def leave_early():
        model = FakeNext(SIXTY_CENTS, "One ", "two.")
        agent = Agent(model, model_middleware=[work.allowance])
        session = Session(state={"customer": "omar"})
        async with aclosing(agent.stream("Hello", session=session)) as updates:
            await anext(updates)

    asyncio.run(leave_early())
    assert not is_served(work, "omar"), (
        "omar left after one word of a call that cost 60 cents, and was served again. "
        "`except Exception` does not see a reader leave, but `finally` does."
    )


def test_overlapping_runs_add_up(work):
    """Runs that overlap are all charged"""

    async def slow(request):
        await asyncio.sleep(0)
        yield TWENTY_CENTS

    async def three_at_once():
        await asyncio.gather(*(run(work, slow) for _ in range(3)))

    asyncio.run(three_at_once())
    assert not is_served(work), (
        "kim made three calls at once at 20 cents each, and was served again. A total that you "
        "read before `call_next` is out of date afterwards. Add to what SPENT holds by then."
    )


def test_stays_out_of_the_way(work):
    """Every update goes out as it arrives, and errors reach the caller"""

    def allowance(request, call_next):
        request.session.state["customer"] = "kim"
        return work.allowance(request, call_next)

    reply = (Text("Let me "), Text("see."), Usage(9, 2))
    got = run_layer(allowance, "Any seats?", FakeNext(*reply)).updates
    assert got == reply, (
        f'Sent "Any seats?". The model gave {list(reply)}, and your layer gave {list(got)}. '
        "Yield every update, the Usage too."
    )
    rules.keeps_streaming(allowance, "Any seats?")
    rules.lets_the_reader_leave(allowance, "Any seats?")
    rules.passes_errors_on(allowance, "Any seats?")
