"""Layers round a model that calls the openai package itself, and so raises its exceptions."""

from contextlib import asynccontextmanager

import openai
import pytest

from adapters.provider import Provider, Rejection, Reply
from callnext import Agent, Message, ModelError, Session, Text
from callnext.chain import compose
from callnext.middleware import compact, fallback, redact_input, retry, token_budget
from callnext.models import ScriptedModel
from callnext.testing import FakeNext, collect, request_for

BUSY, FINE = Rejection(503, "overloaded"), Reply({"content": "Fine."})
WAYS = {
    "compose": lambda layers, model: collect(compose(layers, model)(request_for("Hi"))),
    "model seam": lambda layers, model: Agent(model, model_middleware=layers).run("Hi"),
    "run seam": lambda layers, model: Agent(model, middleware=layers).run("Hi"),
    "composed model": lambda layers, model: Agent(compose(layers, model)).run("Hi"),
}
each_way = pytest.mark.parametrize("ask", WAYS.values(), ids=WAYS)


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider


@asynccontextmanager
async def own_call(url):
    async def my_call(request):
        messages = [{"role": "user", "content": request.text}]
        reply = await client.chat.completions.create(model="loopback", messages=messages)
        yield Text(reply.choices[0].message.content)

    async with openai.AsyncOpenAI(base_url=url, api_key="none", max_retries=0) as client:
        yield my_call


@pytest.fixture
async def my_call(provider):
    async with own_call(provider.url) as my_call:
        yield my_call


@each_way
async def test_retry_tries_again(provider, my_call, ask):
    provider.play(BUSY, Rejection(429, "rate_limit_exceeded"), FINE)
    assert ((await ask([retry(wait=0)], my_call)).text, provider.calls) == ("Fine.", 3)


@each_way
@pytest.mark.parametrize(
    ("failure", "calls"), [(BUSY, 3), (Rejection(429, "insufficient_quota"), 1)]
)
async def test_fallback_asks_the_other_model(provider, my_call, ask, failure, calls):
    provider.play(failure)
    response = await ask([fallback(ScriptedModel("Backup.")), retry(wait=0)], my_call)
    assert (response.text, provider.calls) == ("Backup.", calls)


@each_way
async def test_a_lasting_failure_is_raised_at_once_and_unchanged(provider, my_call, ask):
    provider.play(Rejection(401, "invalid_api_key"))
    with pytest.raises(openai.AuthenticationError):
        await ask([fallback(ScriptedModel("Backup.")), retry(wait=0)], my_call)
    assert provider.calls == 1


async def test_a_connection_that_fails_counts_too():
    with Provider() as gone:
        pass
    async with own_call(gone.url) as my_call:
        agent = Agent(my_call, model_middleware=[fallback(ScriptedModel("Backup."))])
        assert (await agent.run("Hi")).text == "Backup."


async def test_a_wait_that_the_provider_asks_for_is_read(provider, my_call):
    async def asked_to_wait(request):
        try:
            async for update in my_call(request):
                yield update
        except openai.APIStatusError as error:
            error.response.headers["retry-after"] = "3600"
            raise

    provider.play(BUSY, FINE)
    with pytest.raises(openai.InternalServerError):
        await Agent(asked_to_wait, model_middleware=[retry(wait=0)]).run("Hi")


async def test_a_rejected_call_costs_nothing(provider, my_call):
    provider.play(BUSY, BUSY, FINE)
    agent = Agent(my_call, model_middleware=[retry(wait=0), token_budget(2000)])
    assert (await agent.run("word " * 1000)).text == "Fine."


async def test_a_summariser_that_fails_does_not_end_the_run(provider, my_call):
    provider.play(BUSY)
    turn = [Message("user", "word " * 50), Message("assistant", "word " * 50)]
    agent = Agent(ScriptedModel("Fine."), model_middleware=[compact(600, summariser=my_call)])
    assert (await agent.run("Hi", session=Session(turn * 10))).text == "Fine."
    assert provider.calls == 1


async def test_a_fallback_in_a_group_of_layers_does_not_skip_the_layers_inside():
    backup = ScriptedModel("Backup.")

    def group(request, call_next):
        return compose([fallback(backup)], call_next)(request)

    stack = compose([group, redact_input()], FakeNext(ModelError("busy", transient=True)))
    assert (await collect(stack(request_for("I am kim@example.org")))).text == "Backup."
    assert backup.last_request.text == "I am [EMAIL]"
