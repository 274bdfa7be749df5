"""Layers inside a LangChain agent."""

from collections.abc import (
    AsyncGenerator,
    AsyncIterator,
    Callable,
    Generator,
    Iterator,
    Sequence,
)
from contextlib import aclosing, suppress
from contextvars import copy_context
from functools import partial
from typing import Any

from langchain.agents import create_agent
from langchain.agents import middleware as lc
from langchain.agents import structured_output as typed
from langchain_core import messages as lm
from langchain_core.language_models import BaseChatModel
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import RunnableConfig, ensure_config
from langchain_core.runnables.config import (
    var_child_runnable_config,
)
from langchain_core.tools import BaseTool
from langgraph.config import get_config
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from .._threads import in_thread
from . import saved_state
from .blocking import iterate, wait_for
from .bridge import Bridge
from .foreign_model import Pieces, Reply
from .foreign_tools import ForeignTool
from .history import MARK, unanswered
from .langchain_messages import joined, read, write
from .langchain_store import checkpoint_of, store_of, text_in
from .langchain_tools import BRIDGE, RealArguments, arguments_of, tool_call
from .seams import (
    NO_PAUSES,
    NO_REMOTE_HISTORY,
    NO_REMOTE_TOOLS,
    NO_SHORTCUTS,
    Adapter,
    Seams,
    unsupported,
)

ENDINGS = ("finish_reason", "stop_reason", "stopReason", "done_reason")  # as providers name it
NO_ANSWER_AS_A_CALL = (
    "The answer would be a tool call, which guards of the reply do not read. "
    "Give the schema itself as response_format."
)


def adapt(
    model: str | BaseChatModel,
    tools: Sequence[Any] = (),
    *,
    langchain_middleware: Sequence[lc.AgentMiddleware[Any, Any]] = (),
    **options: Any,
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """`create_agent`, with these layers inside all of the agent's own middleware.

    The options are those of `Seams` and those of `create_agent`, whose `middleware` is called
    `langchain_middleware` here.
    """
    seams = {name: options.pop(name) for name in Seams.__annotations__ if name in options}
    if any(isinstance(layer, lc.AgentMiddleware) for layer in seams.get("middleware", ())):
        raise TypeError("LangChain's own middleware goes in langchain_middleware=[...].")
    adapter = Adapter(read, write, **seams)
    check(adapter, model, tools)
    options["response_format"] = as_text(options.get("response_format"))
    asks = any(isinstance(each, lc.HumanInTheLoopMiddleware) for each in langchain_middleware)
    if asks or options.get("interrupt_before") or options.get("interrupt_after"):
        raise unsupported("interrupts", NO_PAUSES)

    def begin(graph: Any, config: RunnableConfig | None) -> tuple[Bridge, Any, Any, Any]:
        """A run's bridge, its config, its checkpointer, and the place of the state in that."""
        whole = ensure_config(config)
        given = whole["configurable"]
        settings = graph.config.get("configurable", {}) | given
        thread = settings.get("thread_id")
        bridge = Bridge(adapter, options.get("name"), None if thread is None else str(thread))
        prompt = options.get("system_prompt") or ""
        bridge.run.instructions = prompt if isinstance(prompt, str) else str(prompt.text)
        # Through its callbacks, LangChain streams the raw reply of any model that is called.
        bridge.context = copy_context()
        bridge.context.run(var_child_runnable_config.set, {**whole, "callbacks": None})
        with_bridge = {**(config or {}), "configurable": {**given, BRIDGE: bridge}}
        return bridge, with_bridge, *store_of(graph, settings)

    class Adapted(CompiledStateGraph[Any, Any, Any, Any]):
        """Every way to run a graph ends in these two. No hook of LangChain's sees a failed run."""

        def stream(self, input: Any, config: Any = None, **more: Any) -> Iterator[Any]:
            bridge, config, saver, place = begin(self, config)
            saved_state.load(bridge.state, text_in(saver and saver.get(place)))
            try:
                yield from super().stream(input, config, **more)
            finally:
                if text := wait_for(bridge.finish() if saver else bridge.close()):
                    saver.put(place, *checkpoint_of(text))

        async def astream(self, input: Any, config: Any = None, **more: Any) -> AsyncIterator[Any]:
            bridge, config, saver, place = begin(self, config)
            saved_state.load(bridge.state, text_in(saver and await saver.aget(place)))
            try:
                chunks: Any = super().astream(input, config, **more)
                async with aclosing(chunks):
                    async for chunk in chunks:
                        yield chunk
            finally:
                if text := await (bridge.finish() if saver else bridge.close()):
                    await saver.aput(place, *checkpoint_of(text))

    guarded = any(getattr(each, "apply_to_tool_results", False) for each in langchain_middleware)
    layers = Layers(own_guard="apply_to_tool_results" if guarded else "")
    middleware = [RealArguments(), *langchain_middleware, layers]
    graph = create_agent(model, tools, middleware=middleware, **options)
    # LangGraph copies a graph in this way too.
    return Adapted(**{name: part for name, part in vars(graph).items() if name != "__orig_class__"})


def check(adapter: Adapter, model: object, tools: Sequence[Any]) -> None:
    """For the agent when it is built, and for each call, since middleware can change these."""
    if getattr(model, "use_previous_response_id", False):
        raise unsupported("use_previous_response_id", NO_REMOTE_HISTORY)
    for tool in tools:
        if isinstance(tool, dict) and adapter.tool_layers:
            raise unsupported("a provider's built-in tool", NO_REMOTE_TOOLS)
        if getattr(tool, "return_direct", False):
            raise unsupported(f"return_direct on {tool.name}", NO_SHORTCUTS)


def as_text(shape: Any) -> typed.ProviderStrategy[Any] | None:
    """A response format that the model writes as its reply, where every layer can read it."""
    if isinstance(shape, typed.ToolStrategy):
        raise unsupported("ToolStrategy", NO_ANSWER_AS_A_CALL)
    if shape is None or isinstance(shape, typed.ProviderStrategy):
        return shape
    return typed.ProviderStrategy(shape.schema if isinstance(shape, typed.AutoStrategy) else shape)


class Layers(lc.AgentMiddleware[Any, Any]):
    """LangChain wants each hook twice, for callers that are async and for those that are not."""

    def __init__(self, own_guard: str) -> None:
        self.own_guard = own_guard

    def wrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        model = LayeredModel(request=request, bridge=get_config()["configurable"][BRIDGE])
        return model.outcome(handler(request.override(model=model, response_format=None)))

    async def awrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        model = LayeredModel(request=request, bridge=get_config()["configurable"][BRIDGE])
        return model.outcome(await handler(request.override(model=model, response_format=None)))

    def wrap_tool_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        return wait_for(self.awrap_tool_call(request, lambda r: in_thread(partial(handler, r))))

    async def awrap_tool_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        return await tool_call(request, handler, self.own_guard)


class LayeredModel(BaseChatModel):
    """Stands in for the model, because LangChain streams from a model and not from middleware."""

    request: Any
    bridge: Any
    reply: Any = None
    cache: Any = False  # a hit would skip the layers

    @property
    def _llm_type(self) -> str:
        return "callnext"

    def bind_tools(self, tools: Any, **settings: Any) -> Any:
        return self  # the real model gets those that the layers leave

    def _generate(self, messages: list[lm.BaseMessage], *_: Any, **__: Any) -> ChatResult:
        return wait_for(self.whole(self.chunks(messages, "invoke")))

    async def _agenerate(self, messages: list[lm.BaseMessage], *_: Any, **__: Any) -> ChatResult:
        return await self.whole(self.chunks(messages, "ainvoke"))

    def _stream(self, messages: list[lm.BaseMessage], *_: Any, **__: Any) -> Iterator[Any]:
        return iterate(self.chunks(messages, "stream"))

    def _astream(self, messages: list[lm.BaseMessage], *_: Any, **__: Any) -> AsyncIterator[Any]:
        return self.chunks(messages, "astream")

    async def whole(self, chunks: AsyncIterator[Any]) -> ChatResult:
        async for _ in chunks:
            pass
        return ChatResult(generations=[ChatGeneration(message=self.reply)])

    async def chunks(self, messages: list[lm.BaseMessage], way: str) -> AsyncGenerator[Any, None]:
        request = self.request
        check(self.bridge.adapter, request.model, request.tools)
        tools = [ForeignTool(t, arguments_of(t)) for t in request.tools if isinstance(t, BaseTool)]
        cap = request.model_settings.get("max_tokens", getattr(request.model, "max_tokens", None))
        send = partial(send_to, request, way, cap)
        async with aclosing(self.bridge.model_call(messages, tools, cap, send)) as pieces:
            async for piece in pieces:
                if isinstance(piece, str):
                    yield ChatGenerationChunk(message=lm.AIMessageChunk(content=piece))
                else:
                    yield ChatGenerationChunk(message=self.last(piece))

    def last(self, reply: Reply) -> lm.AIMessageChunk:
        """All that has not been streamed."""
        self.reply = message = reply.items[0]
        if reply.mark:
            message.response_metadata[MARK] = reply.mark
            message.usage_metadata = reply.response and reply.response.usage_metadata
        return lm.AIMessageChunk(
            content=message.text if reply.mark and reply.mark["refused"] else "",
            tool_calls=message.tool_calls,
            usage_metadata=message.usage_metadata,
            response_metadata=message.response_metadata,
            chunk_position="last",
        )

    def outcome(self, response: Any) -> Any:
        """The reply to store, in place of the sum of its chunks. A refused prompt is removed."""
        streamed = response.result[0]
        response.result = [self.reply.model_copy(update={"id": streamed.id, "name": streamed.name})]
        mark, shape = self.bridge.mark, as_text(self.request.response_format)
        if shape and not mark and not self.reply.tool_calls:
            response.structured_response = parsed(self.reply, shape)
        if not (mark and mark["refused"]):
            return response
        stored = self.request.state["messages"]
        asked = unanswered([entry.message for entry in read(stored)])
        removals = [lm.RemoveMessage(stored[at].id) for at in asked]
        return lc.ExtendedModelResponse(response, Command(update={"messages": removals}))


def parsed(reply: lm.AIMessage, shape: typed.ProviderStrategy[Any]) -> Any:
    try:
        return typed.ProviderStrategyBinding.from_schema_spec(shape.schema_spec).parse(reply)
    except ValueError as error:
        raise typed.StructuredOutputValidationError(shape.schema_spec.name, error, reply) from error


async def send_to(
    request: Any,
    way: str,
    own_cap: int | None,
    messages: list[Any],
    tools: list[Any],
    cap: int | None,
) -> Pieces:
    """Call the real model in the way that the caller chose."""
    settings = request.model_settings | ({} if cap == own_cap else {"max_tokens": cap})
    if shape := as_text(request.response_format):
        settings = shape.to_model_kwargs() | settings
    if tools := [*tools, *(tool for tool in request.tools if isinstance(tool, dict))]:
        model = request.model.bind_tools(tools, tool_choice=request.tool_choice, **settings)
    else:
        model = request.model.bind(**settings)
    call, parts = partial(getattr(model, way), messages), []
    if way.endswith("invoke"):
        reply = await (call() if way == "ainvoke" else in_thread(call))
    else:
        async with aclosing(call() if way == "astream" else in_threads(call())) as chunks:
            async for chunk in chunks:
                parts.append(chunk)
                yield chunk.text
        reply = joined(parts)
    counts = reply.usage_metadata or {}
    tokens: Any = tuple(counts.get(f"{kind}_tokens") for kind in ("input", "output", "total"))
    # From the chunks, because their sum says "stopstop" if a server repeats its finish reason.
    endings = filter(None, map(ending_of, reversed(parts or [reply])))
    yield Reply([reply], reply, tokens, next(endings, None))


def ending_of(message: lm.BaseMessage) -> str | None:
    said = message.response_metadata
    cut = (said.get("incomplete_details") or {}).get("reason")  # from the Responses API
    return cut or next(filter(None, map(said.get, ENDINGS)), None)


async def in_threads(chunks: Generator[Any, None, None]) -> AsyncGenerator[Any, None]:
    """Read a blocking stream without blocking the layers."""
    try:
        while (chunk := await in_thread(partial(next, chunks, None))) is not None:
            yield chunk
    finally:
        with suppress(ValueError):  # a thread is still waiting in it
            chunks.close()
