"""One way to build an agent and talk to it, for each framework and each way of calling it."""

import asyncio
from dataclasses import dataclass
from functools import cache

import agent_framework as af
import agents as oa
import comparison as frameworks
from langgraph.checkpoint.memory import InMemorySaver

import callnext
from callnext.adapters import agent_framework, langchain, openai_agents
from callnext.models.live import LiveModel
from callnext.models.settings import provider_from

INSTRUCTIONS = "You work at a help desk, whose address is desk@example.org."
PICTURE = "data:image/png;base64,AAAA"
RAIN = "It is raining in Oslo."
WEATHER = callnext.ToolCall("call_1", "weather", {"city": "Oslo"})
REFUND = callnext.ToolCall("call_2", "refund", {"amount": 500})
ran = []


def weather(city: str) -> str:
    """Look up the weather."""
    ran.append(city)
    return f"rain in {city}"


def refund(amount: int, note: str = "none") -> str:
    """Pay a refund."""
    ran.append(amount)
    return f"paid {amount}"


TOOLS = [weather, refund]


@dataclass
class Answer:
    text: str  # the last message, as the framework gives it at the end
    mark: dict | None = None


clients = cache(frameworks.clients)


def af_client(url):
    return clients(url).agent_framework


def lc_model(url):
    return clients(url).langchain


def oa_model(url):
    return clients(url).openai_agents


class Desk:
    """`seams` are those of `adapt`. With `bare`, the framework runs with no adapter."""

    def __init__(self, url, way, wait, tools=(), bare=False, **seams):
        self.way, self.wait, self.shown = way, wait, []
        self.given = []  # every update, event and result that the caller has had, as text
        self.streams = "stream" in way
        self.sessions = {}
        self.build(url, list(tools), bare, seams)

    def say(self, prompt, conversation="kim", **options):
        self.shown.clear()
        return self.wait(self.ask(prompt, conversation, **options))

    def session(self, conversation, make):
        if conversation not in self.sessions:
            self.sessions[conversation] = make()
        return self.sessions[conversation]


class Ours(Desk):
    """The reference: the same suite says what our own runtime does."""

    def build(self, url, tools, bare, seams):
        self.states = seams.pop("states", {})
        self.agent = callnext.Agent(our_model(url), instructions=INSTRUCTIONS, tools=tools, **seams)

    async def ask(self, prompt, conversation):
        state = self.states.get(conversation, {})
        session = self.session(conversation, lambda: callnext.Session(state=state))
        last, mark = "", {"refused": False, "stop_reason": None}
        async for update in self.agent.stream(prompt, session=session):
            self.given.append(repr(update))
            match update:
                case callnext.Text(text):
                    self.shown.append(text)
                    last += text
                case callnext.Refusal(last):
                    self.shown.append(last)
                    mark["refused"] = True
                case callnext.Stopped(reason):
                    mark["stop_reason"] = reason
                case callnext.ToolResult():
                    last = ""
        return Answer(last, mark if any(mark.values()) else None)


@cache
def our_model(url):
    settings = {"AF_LIVE": "1", "OPENAI_API_KEY": "none", "OPENAI_BASE_URL": url}
    return LiveModel(provider_from(settings))


class AgentFramework(Desk):
    def build(self, url, tools, bare, seams):
        agent = af.Agent(af_client(url), INSTRUCTIONS, tools=tools)
        self.agent = agent if bare else agent_framework.adapt(agent, **seams)

    async def ask(self, prompt, conversation, picture=False):
        session = self.session(conversation, lambda: af.AgentSession(session_id=conversation))
        if picture:
            prompt = af.Message("user", [prompt, af.Content.from_uri(PICTURE)])
        if self.streams:
            stream = self.agent.run(prompt, session=session, stream=True)
            async for update in stream:
                self.shown.append(update.text)
                self.given.append(update.to_json())
            response = await stream.get_final_response()
        else:
            response = await self.agent.run(prompt, session=session)
        self.given.append(response.to_json())
        last = response.messages[-1]
        return Answer(last.text, last.contents[-1].additional_properties.get("callnext"))


class LangChain(Desk):
    def build(self, url, tools, bare, seams):
        build = langchain.create_agent if bare else langchain.adapt
        self.agent = build(
            lc_model(url), tools, system_prompt=INSTRUCTIONS, checkpointer=InMemorySaver(), **seams
        )

    async def ask(self, prompt, conversation, picture=False):
        if picture:
            image = {"type": "image_url", "image_url": {"url": PICTURE}}
            prompt = {"role": "user", "content": [{"type": "text", "text": prompt}, image]}
        config = {"configurable": {"thread_id": conversation}}
        given = ({"messages": [prompt]}, config)

        def show(message):
            self.given.append(repr(message))
            self.shown.append("" if message.type == "tool" else message.text)

        def stream():
            for message, _ in self.agent.stream(*given, stream_mode="messages"):
                show(message)

        if self.way == "invoke":
            self.given.append(repr(await asyncio.to_thread(self.agent.invoke, *given)))
        elif self.way == "stream":
            await asyncio.to_thread(stream)
        elif self.way == "ainvoke":
            self.given.append(repr(await self.agent.ainvoke(*given)))
        else:
            async for message, _ in self.agent.astream(*given, stream_mode="messages"):
                show(message)
        last = self.agent.get_state(config).values["messages"][-1]
        return Answer(last.text, last.response_metadata.get("callnext"))


class OpenAIAgents(Desk):
    def build(self, url, tools, bare, seams):
        tools = [oa.function_tool(tool) for tool in tools]
        agent = oa.Agent("desk", instructions=INSTRUCTIONS, model=oa_model(url), tools=tools)
        self.runner = oa.Runner if bare else openai_agents.adapt(agent, **seams)
        self.first = [agent] if bare else []

    async def ask(self, prompt, conversation, picture=False):
        session = self.session(conversation, lambda: oa.SQLiteSession(conversation))
        if picture:
            image = {"type": "input_image", "image_url": PICTURE}
            prompt = [{"role": "user", "content": [{"type": "input_text", "text": prompt}, image]}]
        start = getattr(self.runner, self.way)
        if self.way == "run":
            result = await start(*self.first, prompt, session=session)
        elif self.way == "run_sync":
            result = await asyncio.to_thread(start, *self.first, prompt, session=session)
        else:
            result = start(*self.first, prompt, session=session)
            async for event in result.stream_events():
                self.given.append(repr(event))
                if event.type == "raw_response_event" and "output_text.delta" in event.data.type:
                    self.shown.append(event.data.delta)
        self.given.append(repr([result.new_items, result.raw_responses]))
        extra = getattr(result.new_items[-1].raw_item, "provider_data", {})
        return Answer(result.final_output, extra.get("callnext"))


WAYS = {
    "callnext-stream": Ours,
    "agent_framework-run": AgentFramework,
    "agent_framework-stream": AgentFramework,
    "langchain-invoke": LangChain,
    "langchain-ainvoke": LangChain,
    "langchain-stream": LangChain,
    "langchain-astream": LangChain,
    "openai_agents-run": OpenAIAgents,
    "openai_agents-run_sync": OpenAIAgents,
    "openai_agents-run_streamed": OpenAIAgents,
}
BLOCKING_WAYS = ["langchain-invoke", "langchain-stream", "openai_agents-run_sync"]
ASYNC_WAYS = [way for way in WAYS if way not in BLOCKING_WAYS and "callnext" not in way]
