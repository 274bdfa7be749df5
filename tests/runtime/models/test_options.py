"""What `options` puts on the wire."""

import pytest

from callnext import Agent, ModelError
from callnext.models import recorded_model, recording
from callnext.testing import FakeNext
from runtime.models.stand_in import says

SHAPE = {"name": "quote", "strict": True, "schema": {"type": "object"}}
OPTIONS = {
    "temperature": 0,
    "reasoning_effort": "low",
    "response_format": {"type": "json_schema", "json_schema": SHAPE},
}


async def sent(server, api, **arguments):
    await Agent(server.model(says("Hi", api), api=api), **arguments).run("Hi")
    return server.bodies[-1]


async def test_chat_gets_them_as_they_are(server):
    assert (await sent(server, "chat", options=OPTIONS)).items() >= OPTIONS.items()


async def test_responses_gets_them_under_its_own_names(server):
    body = await sent(server, "responses", options=OPTIONS)
    assert body["text"] == {"format": {"type": "json_schema", **SHAPE}}
    assert (body["reasoning"], body["temperature"]) == ({"effort": "low"}, 0)
    assert not body.keys() & {"response_format", "reasoning_effort"}


@pytest.mark.parametrize(("option", "cap"), [(20, 20), (500, 100)])
async def test_the_lower_cap_holds(server, option, cap):
    def caps(request, call_next):
        return call_next(request.replace(max_output_tokens=100))

    options = {"max_completion_tokens": option}
    body = await sent(server, "chat", options=options, model_middleware=[caps])
    assert body["max_tokens"] == cap and "max_completion_tokens" not in body


async def test_what_the_runtime_writes_cannot_be_replaced(server):
    with pytest.raises(ModelError, match="`messages`"):
        await sent(server, "chat", options={"messages": []})
    assert server.bodies == []


def test_an_option_that_is_not_json_is_named_when_the_agent_is_made():
    with pytest.raises(TypeError, match=r"options\['response_format'\]"):
        Agent(FakeNext(), options={"response_format": dict})


async def test_an_edit_in_one_run_does_not_reach_the_next():
    def warms(request, call_next):
        request.options["temperature"] += 1
        return call_next(request)

    agent = Agent(FakeNext(), options={"temperature": 0}, middleware=[warms])
    await agent.run("Hi")
    await agent.run("Hi")
    assert [each.options["temperature"] for each in agent.model.requests] == [1, 1]


async def test_a_recording_answers_only_the_same_options(server, tmp_path):
    with recording(tmp_path / "a.yaml", server.model(says("Hi"))) as model:
        await Agent(model, options=OPTIONS).run("Hi")
    model = recorded_model(tmp_path / "a.yaml")
    assert (await Agent(model, options=OPTIONS).run("Hi")).text == "Hi"
    with pytest.raises(ModelError, match="not in the recording"):
        await Agent(model).run("Hi")
