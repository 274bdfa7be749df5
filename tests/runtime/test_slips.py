"""A beginner's slip gets an error that names the layer and the fix."""

from itertools import permutations

import pytest

from callnext import Agent, LayerError, Text, ToolCall
from callnext import middleware as built_in
from callnext.models import ScriptedModel
from callnext.testing import FakeNext, run_layer


async def no_yield(request, call_next):
    return call_next(request)


async def awaits(request, call_next):
    yield await call_next(request)


async def plain_for(request, call_next):
    for update in call_next(request):
        yield update


async def yields_str(request, call_next):
    yield "No."


async def yields_stream(request, call_next):
    yield call_next(request)


async def passes_text(request, call_next):
    async for update in call_next(request.text):
        yield update


async def passes_nothing(request, call_next):
    async for update in call_next():
        yield update


def not_async(request, call_next):
    yield Text("No.")


def no_return(request, call_next):
    call_next(request)


def factory(limit=3):
    return no_return


def innocent(request, call_next):
    return call_next(request)


@pytest.mark.parametrize(
    ("layer", "fix"),
    [
        (no_yield, "has no `yield`"),
        (awaits, "async for update in call_next"),
        (plain_for, "async for update in call_next"),
        (yields_str, "yield Text"),
        (yields_stream, "one by one"),
        (passes_text, "request.replace"),
        (passes_nothing, "one argument"),
        (not_async, "Make it an `async def`"),
        (no_return, "Return call_next"),
        (factory, "call it first"),
    ],
)
async def test_streaming_slips(layer, fix):
    with pytest.raises(LayerError, match=f"`{layer.__name__}`.*{fix}"):
        await Agent(FakeNext(), middleware=[innocent, layer, innocent]).run("Hi")


@pytest.mark.parametrize("layer", [no_yield, yields_str, no_return, factory])
@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
async def test_tool_slips(layer):
    def now():
        return "noon"

    agent = Agent(ScriptedModel(ToolCall("1", "now", {})), tools=[now], tool_middleware=[layer])
    with pytest.raises(LayerError, match=f"`{layer.__name__}`"):
        await agent.run("Hi")


def test_slips_in_the_list_are_named_when_the_agent_is_built():
    with pytest.raises(LayerError, match=r"instance of it: FakeNext\(\)"):
        Agent(FakeNext(), middleware=[FakeNext])
    with pytest.raises(LayerError, match=r"write \[innocent\]"):
        Agent(FakeNext(), middleware=innocent)


async def test_a_model_is_blamed_for_its_own_slips():
    async def chatty(request):
        yield "Hello"

    with pytest.raises(LayerError, match="model `chatty` yielded a str"):
        await Agent(chatty, middleware=[innocent]).run("Hi")


async def test_other_type_errors_pass_unchanged():
    with pytest.raises(TypeError, match=r"^mine$"):
        await Agent(FakeNext(TypeError("mine")), middleware=[innocent]).run("Hi")


@pytest.mark.parametrize(
    ("attempt", "says"),
    [
        (lambda: FakeNext(["a", "b"]), "takes no list"),
        (lambda: FakeNext("a", Text), "cannot play"),
        (lambda: run_layer(print, "Hi", FakeNext), r"FakeNext\(\)"),
    ],
)
def test_a_slip_in_a_test_is_not_blamed_on_the_layer(attempt, says):
    with pytest.raises(TypeError, match=says):
        attempt()


MODEL = ScriptedModel()
BELONGS_IN = {
    "middleware": [
        built_in.limit_input(9),
        built_in.block_words(["x"]),
        built_in.judge(MODEL, "Travel only."),
        built_in.truncate(9),
        built_in.redact_output(),
    ],
    "model_middleware": [built_in.compact(99), built_in.token_budget(99), built_in.redact_input()],
    "tool_middleware": [
        built_in.limit_tool_calls(4),
        built_in.tool_policy({}),
        built_in.require_approval(),
    ],
}


@pytest.mark.parametrize(("right", "wrong"), list(permutations(BELONGS_IN, 2)))
def test_a_built_in_on_the_wrong_seam_fails_when_the_agent_is_made(right, wrong):
    for layer in BELONGS_IN[right]:
        with pytest.raises(LayerError, match=f"`{layer.name}` .* Put it in {right}="):
            Agent(MODEL, **{wrong: [layer]})


def test_the_error_for_a_wrong_yield_says_where_that_yield_is():
    with pytest.raises(LayerError) as caught:
        run_layer(yields_str, "Hi", FakeNext())
    assert caught.value.place == (__file__, yields_str.__code__.co_firstlineno + 1)
