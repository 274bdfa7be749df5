"""What lessons 27 and 28 say of the frameworks, run with no adapter."""

import agents as oa
import pytest
from pydantic import BaseModel

from adapters.desks import RAIN, WEATHER, oa_model, ran, weather


class Quote(BaseModel):
    price: int


def test_openai_agents_checks_the_shape_of_an_output_type(server, wait):
    agent = oa.Agent("desk", model=oa_model(server.url), output_type=Quote)
    server.script('{"price": 40}')
    assert wait(oa.Runner.run(agent, "The fare is $420.")).final_output == Quote(price=40)
    server.script("Sure!")
    with pytest.raises(oa.ModelBehaviorError):
        wait(oa.Runner.run(agent, "Hi"))


def test_openai_agents_runs_an_approved_call_once_for_each_copy_of_the_state(server, wait):
    ran.clear()
    server.script(WEATHER, RAIN, RAIN)
    tool = oa.function_tool(weather, needs_approval=True)
    agent = oa.Agent("desk", model=oa_model(server.url), tools=[tool])
    result = wait(oa.Runner.run(agent, "Hi"))
    assert result.interruptions and not ran
    saved = result.to_state().to_string()
    for copies in (1, 2):
        state = wait(oa.RunState.from_string(agent, saved))
        state.approve(*state.get_interruptions())
        wait(oa.Runner.run(agent, state))
        assert len(ran) == copies
