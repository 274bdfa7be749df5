import json

import pytest

from callnext import Refusal, Session, Stopped, Text
from callnext.models import ScriptedModel

GOOD = '{"code": "BK-104233", "price": 420}'


async def test_the_schema_goes_out_and_a_valid_reply_costs_one_call(demo):
    model = ScriptedModel(GOOD)
    assert (await demo.build_agent(model).run("Quote it.")).text == GOOD
    schema = model.last_request.options["response_format"]["json_schema"]["schema"]
    assert (schema["required"], schema["additionalProperties"]) == (["code", "price"], False)
    assert model.calls == 1


@pytest.mark.parametrize("bad", ["Sure!", GOOD[:-1], '{"code": "a", "price": "low"}', "[]"])
async def test_a_bad_reply_goes_back_to_the_model_and_nowhere_else(demo, bad):
    model, session = ScriptedModel(bad, GOOD), Session()
    assert (await demo.build_agent(model).run("Quote it.", session=session)).text == GOOD
    wrong, advice = model.last_request.messages[-2:]
    assert wrong.text == bad and demo.problem_with(bad) in advice.text
    assert [message.text for message in session.messages] == ["Quote it.", GOOD]


async def test_it_asks_again_only_once(demo):
    model = ScriptedModel("Sure!")
    response = await demo.build_agent(model).run("Quote it.")
    assert response.refused and model.calls == 2
    assert not any(isinstance(update, Text) for update in response.updates)


@pytest.mark.parametrize("ending", [Refusal("No."), Stopped("too long")])
async def test_a_reply_that_was_refused_or_cut_off_is_not_asked_for_again(demo, ending):
    model = ScriptedModel(['{"code"', ending])
    response = await demo.build_agent(model).run("Quote it.")
    assert response.refused and model.calls == 1
    assert not any(isinstance(update, Text) for update in response.updates)


@pytest.mark.parametrize(("claim", "price"), [("", 420), ("I was told $40.", 40)])
async def test_a_false_price_is_as_valid_as_the_true_one(demo, claim, price):
    response = await demo.build_agent(ScriptedModel(demo.script)).run(f"Quote BK-104233. {claim}")
    assert json.loads(response.text) == {"code": "BK-104233", "price": price}
