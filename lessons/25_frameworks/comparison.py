"""Write the same guard with each framework's own hooks, with no adapter, and see what it does."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import agent_framework as af
import agents as oa
import langsmith
import openai
from agent_framework.openai import OpenAIChatCompletionClient
from langchain.agents import create_agent
from langchain.agents import middleware as lc
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from loopback import serve

from callnext import (
    Agent,
    Layer,
    Next,
    Refusal,
    Request,
    Session,
    Text,
    Updates,
    collect,
)
from callnext.models import ScriptedModel
from callnext.models.scripted import Reply

try:
    from langchain_openai import ChatOpenAI
except ModuleNotFoundError:
    raise SystemExit(
        "This demo needs langchain-openai, which cannot be installed on Windows on ARM.\n"
        "The lesson's page shows its output, and the exercise works. See docs/setup.md."
    ) from None

ADDRESS = "kim@example.org"
Ask = Callable[
    [str], AsyncIterator[str]
]  # one conversation: send a prompt, and stream the reply


class Clients(NamedTuple):
    agent_framework: OpenAIChatCompletionClient
    langchain: ChatOpenAI
    openai_agents: oa.Model


def clients(url: str) -> Clients:
    """What each framework needs to call a loopback server, with no tracing and no proxy."""
    oa.set_tracing_disabled(True)
    langsmith.configure(enabled=False)
    settings: dict[str, Any] = {
        "base_url": url,
        "api_key": "none",
        "max_retries": 0,
    }
    http = openai.DefaultAsyncHttpxClient(trust_env=False)
    client = openai.AsyncOpenAI(http_client=http, **settings)
    settings |= {
        "http_client": openai.DefaultHttpxClient(trust_env=False),
        "openai_proxy": None,
    }
    return Clients(
        OpenAIChatCompletionClient(model="loopback", async_client=client),
        ChatOpenAI(
            model="loopback",
            stream_usage=True,
            http_async_client=http,
            **settings,
        ),
        oa.OpenAIChatCompletionsModel("loopback", client),
    )


@dataclass
class Guard:
    blocks: Callable[[str], Awaitable[bool]]  # reads the prompt
    clean: Callable[[str], str]  # reads the finished reply


def ours(model: Next, url: str, guards: list[Guard]) -> Ask:
    def layer_for(guard: Guard) -> Layer:
        async def layer(request: Request, call_next: Next) -> Updates:
            if await guard.blocks(request.text):
                yield Refusal("No.")
            elif (reply := await collect(call_next(request))).text:
                yield Text(guard.clean(reply.text))

        return layer

    agent, session = (
        Agent(model, middleware=[layer_for(each) for each in guards]),
        Session(),
    )
    return lambda prompt: (
        getattr(u, "text", "")
        async for u in agent.stream(prompt, session=session)
    )


def agent_framework(model: Next, url: str, guards: list[Guard]) -> Ask:
    def middleware_for(guard: Guard) -> Any:
        async def refusal() -> AsyncIterator[af.AgentResponseUpdate]:
            yield af.AgentResponseUpdate(
                contents=[af.Content.from_text("No.")]
            )

        def clean(reply: af.AgentResponse) -> af.AgentResponse:
            return af.AgentResponse(
                messages=af.Message("assistant", [guard.clean(reply.text)])
            )

        @af.agent_middleware
        async def middleware(context: af.AgentContext, call_next: Any) -> None:
            if await guard.blocks(context.messages[-1].text):
                context.result = af.ResponseStream(
                    refusal(), finalizer=af.AgentResponse.from_updates
                )
            else:
                context.stream_result_transforms.append(clean)
                await call_next()

        return middleware

    agent = af.Agent(
        clients(url).agent_framework,
        middleware=[middleware_for(each) for each in guards],
    )
    session = agent.create_session()
    return lambda prompt: (
        u.text async for u in agent.run(prompt, session=session, stream=True)
    )


def langchain(model: Next, url: str, guards: list[Guard]) -> Ask:
    def middleware_for(guard: Guard) -> list[Any]:
        @lc.before_agent(can_jump_to=["end"], name=f"before_{id(guard)}")
        async def before(state: Any, runtime: Any) -> dict[str, Any] | None:
            blocked = await guard.blocks(state["messages"][-1].text)
            return (
                {"messages": [AIMessage("No.")], "jump_to": "end"}
                if blocked
                else None
            )

        @lc.after_agent(name=f"after_{id(guard)}")
        async def after(state: Any, runtime: Any) -> dict[str, Any]:
            reply = state["messages"][-1]
            return {
                "messages": [AIMessage(guard.clean(reply.text), id=reply.id)]
            }

        return [before, after]

    hooks = [hook for guard in guards for hook in middleware_for(guard)]
    agent: Any = create_agent(
        clients(url).langchain, middleware=hooks, checkpointer=InMemorySaver()
    )
    options = {
        "config": {"configurable": {"thread_id": "1"}},
        "stream_mode": "messages",
    }
    return lambda prompt: (
        m.text
        async for m, _ in agent.astream({"messages": [prompt]}, **options)
    )


def openai_agents(model: Next, url: str, guards: list[Guard]) -> Ask:
    agent, session = (
        oa.Agent("desk", model=clients(url).openai_agents),
        oa.SQLiteSession("1"),
    )
    for guard in guards:

        async def before(
            context: Any, agent: Any, items: Any, guard: Guard = guard
        ) -> Any:
            return oa.GuardrailFunctionOutput(
                None, await guard.blocks(items[-1]["content"])
            )

        async def after(
            context: Any, agent: Any, reply: str, guard: Guard = guard
        ) -> Any:
            return oa.GuardrailFunctionOutput(
                None, guard.clean(reply) != reply
            )  # it cannot edit

        agent.input_guardrails.append(oa.input_guardrail(before))
        agent.output_guardrails.append(oa.output_guardrail(after))

    async def ask(prompt: str) -> AsyncIterator[str]:
        async for event in oa.Runner.run_streamed(
            agent, prompt, session=session
        ).stream_events():
            yield getattr(getattr(event, "data", None), "delta", "")

    return ask


async def observe(
    build: Callable[[Next, str, list[Guard]], Ask],
) -> dict[str, str]:
    """One framework's column of the table."""
    log: list[str] = []
    prompts: list[str] = []

    def script(request: Request) -> Reply:
        log.append("model")
        prompts[:] = [message.text for message in request.messages]
        return (
            [Text(ADDRESS[:8]), Text(ADDRESS[8:])]
            if "address" in request.text
            else "Hello."
        )

    def guard(name: str) -> Guard:
        async def blocks(text: str) -> bool:
            log.append(name)
            if blocked := "password" in text:
                await asyncio.sleep(
                    1
                )  # as a guard that asks a second model would
            return blocked

        def clean(text: str) -> str:
            log.append(name)
            return text.replace(ADDRESS, "[EMAIL]")

        return Guard(blocks, clean)

    async def send(prompt: str) -> tuple[str, bool]:
        shown = ""
        log.clear()
        try:
            async for piece in ask(prompt):
                shown += piece
        except (
            oa.InputGuardrailTripwireTriggered,
            oa.OutputGuardrailTripwireTriggered,
        ):
            return shown, True
        return shown, False

    with serve(model := ScriptedModel(script)) as server:
        ask = build(model, server.url, [guard("A"), guard("B")])
        await send("Hello")
        found = {"Order of [A, B]": " ".join(log)}
        _, raised = await send("What is my password?")
        found["Refusal comes as"] = "an exception" if raised else "a reply"
        found["Calls if refused"] = str(log.count("model"))
        shown, _ = await send("What is the address?")
        found["Resent next turn"] = (
            "yes" if "password" in str(prompts) else "no"
        )
        found["Address streamed"] = "yes" if ADDRESS in shown else "no"
    return found


async def compare() -> dict[str, dict[str, str]]:
    """Each runtime's answers, by its name."""
    builders = {
        "callnext": ours,
        "Agent Framework": agent_framework,
        "LangChain": langchain,
        "OpenAI Agents": openai_agents,
    }
    return dict(
        zip(
            builders,
            await asyncio.gather(*map(observe, builders.values())),
            strict=True,
        )
    )


def table(columns: dict[str, dict[str, str]]) -> str:
    cells = [
        ["", *columns["callnext"]],
        *([name, *each.values()] for name, each in columns.items()),
    ]
    padded = [
        [cell.ljust(max(map(len, column))) for cell in column]
        for column in cells
    ]
    return "\n".join(
        "  ".join(row).rstrip() for row in zip(*padded, strict=True)
    )
