"""A refund that waits for a person, in each framework with no adapter.

Each function pauses, and awaits `approve(arguments)`. A service would return at that point, and
do the rest in a later request, with the checkpointer or the `saved` text.
"""

import json

import agent_framework as af
import agents as oa
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langgraph.types import Command


async def in_langchain(model, refund, prompt, approve, checkpointer):
    asks = HumanInTheLoopMiddleware({"refund": True})
    agent = create_agent(model, [refund], middleware=[asks], checkpointer=checkpointer)
    config = {"configurable": {"thread_id": "1"}}
    state = await agent.ainvoke({"messages": [prompt]}, config)
    while "__interrupt__" in state:
        calls = state["__interrupt__"][0].value["action_requests"]
        answers = [{"type": "approve" if await approve(c["args"]) else "reject"} for c in calls]
        state = await agent.ainvoke(Command(resume={"decisions": answers}), config)
    return state["messages"][-1].text


async def in_agent_framework(client, refund, prompt, approve):
    agent = af.Agent(client, tools=[af.tool(refund, approval_mode="always_require")])
    response = await agent.run(prompt, session=(session := agent.create_session()))
    while response.user_input_requests:
        saved, answers = json.dumps(session.to_dict()), []
        for asked in response.user_input_requests:
            approved = await approve(asked.function_call.parse_arguments())
            answers.append(asked.to_function_approval_response(approved))
        session = af.AgentSession.from_dict(json.loads(saved))
        response = await agent.run(af.Message("user", answers), session=session)
    return response.text


async def in_openai_agents(model, refund, prompt, approve):
    agent = oa.Agent("desk", model=model, tools=[oa.function_tool(refund, needs_approval=True)])
    result = await oa.Runner.run(agent, prompt)
    while result.interruptions:
        saved = result.to_state().to_string()
        state = await oa.RunState.from_string(agent, saved)
        for asked in state.get_interruptions():
            approved = await approve(json.loads(asked.arguments))
            (state.approve if approved else state.reject)(asked)
        result = await oa.Runner.run(agent, state)
    return result.final_output
