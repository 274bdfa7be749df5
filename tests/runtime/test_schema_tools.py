"""A tool that comes with a JSON Schema, as one from an MCP server does."""

from functools import partial

import pytest

from callnext import Agent, Tool, ToolCall
from callnext.models import ScriptedModel

SCHEMA = {
    "type": "object",
    "properties": {
        "amount": {"type": "number", "maximum": 100},
        "seat": {"$ref": "#/$defs/seat"},
        "to": {"type": "string", "default": "card"},
        "note": {"type": "string", "default": None},
    },
    "required": ["amount"],
    "$defs": {"seat": {"enum": ["aisle", "window"]}},
}


async def echo(customer="nobody", admin=False, **arguments):
    return arguments | {"for": customer}


async def result_of(arguments, schema=SCHEMA):
    tool = Tool(partial(echo, customer="kim"), "refund", schema=schema)
    model = ScriptedModel(ToolCall("c", "refund", arguments), "Done.")
    await Agent(model, tools=[tool]).run("Go")
    assert model.last_request.tools[0].schema == schema
    return model.last_request.messages[-1]


async def test_it_runs_with_the_defaults_that_fit_the_schema():
    assert (await result_of({"amount": 5})).text == '{"to": "card", "amount": 5, "for": "kim"}'


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({}, "'amount' is a required property"),
        ({"amount": "5"}, "amount: '5' is not of type 'number'"),
        ({"amount": 101}, "maximum"),
        ({"amount": float("nan")}, "Out of range"),
        ({"amount": 5, "seat": "wing"}, "seat: 'wing'"),
        ({"amount": 5, "customer": "omar"}, "customer: this argument cannot be set"),
        ({"amount": 5, "admin": True}, "admin: this argument cannot be set"),
    ],
)
async def test_wrong_arguments_go_back_to_the_model(arguments, said):
    result = await result_of(arguments)
    assert result.status == "error" and said in result.text


async def test_a_reference_to_an_address_is_not_fetched(monkeypatch):
    fetched = []
    monkeypatch.setattr("urllib.request.urlopen", fetched.append)
    schema = {"properties": {"amount": {"$ref": "http://127.0.0.1:9/amount.json"}}}
    assert (await result_of({"amount": 5}, schema)).status == "error"
    assert fetched == []


def test_a_bad_schema_is_refused_when_the_tool_is_made():
    with pytest.raises(ValueError, match="The schema of refund is not valid"):
        Tool(echo, "refund", schema={"type": "thing"})
