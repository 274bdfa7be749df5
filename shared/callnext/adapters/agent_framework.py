"""Layers inside Microsoft Agent Framework."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing
from copy import copy
from typing import Any, Unpack
from uuid import uuid4

import agent_framework as af
from agent_framework.exceptions import UserInputRequiredException

from ..messages import Message, ToolCall, ToolResult
from . import saved_state
from .bridge import Bridge
from .foreign_model import Pieces, Reply
from .foreign_tools import ForeignTool
from .history import MARK, Entry, json_of, read_call
from .seams import (
    NO_BOUND_VALUES,
    NO_PAUSES,
    NO_REMOTE_HISTORY,
    NO_REMOTE_TOOLS,
    Adapter,
    Seams,
    unsupported,
)

CallNext = Callable[[], Awaitable[None]]
BRIDGE = "callnext_bridge"
# A tool raises these to steer the framework, so they are not its failure.
SIGNALS = (af.MiddlewareTermination, af.MiddlewareFailure, UserInputRequiredException)


def adapt(agent: af.Agent[Any], **seams: Unpack[Seams]) -> af.Agent[Any]:
    """A copy of the agent with these layers inside all of its own middleware."""
    if any(isinstance(each, Innermost) for each in agent.context_providers):
        raise unsupported("an agent that is already adapted", "Give all the layers to one adapt.")
    adapter, adapted = Adapter(read, write, **seams), copy(agent)
    if getattr(agent.client, "STORES_BY_DEFAULT", False):
        adapted.default_options = {"store": False, **agent.default_options}
    check(adapter, agent.client, adapted.default_options)

    @af.agent_middleware
    async def whole_run(context: af.AgentContext, call_next: CallNext) -> None:
        bridge = Bridge(adapter, agent.name, getattr(context.session, "session_id", None))
        bridge.run.instructions = agent.default_options.get("instructions") or ""
        context.client_kwargs[BRIDGE] = context.function_invocation_kwargs[BRIDGE] = bridge
        store = context.session.state if context.session else None
        saved_state.load(bridge.state, (store or {}).get(saved_state.KEY))

        async def finish() -> None:
            if store is None:
                await bridge.close()
            elif text := await bridge.finish():
                store[saved_state.KEY] = text

        context.stream_cleanup_hooks.append(finish)
        try:
            await call_next()
        finally:
            if not context.stream:  # a streamed run has not begun yet
                await finish()

    adapted.middleware = [real_arguments, *(agent.middleware or ()), whole_run]
    adapted.context_providers = [*agent.context_providers, Innermost(MARK)]
    return adapted


class Innermost(af.ContextProvider):
    """Middleware from the last context provider goes inside all the rest."""

    async def before_run(self, *, context: af.SessionContext, **others: Any) -> None:
        context.extend_middleware(self.source_id, [model_call, tool_call])


def check(adapter: Adapter, client: object, options: Mapping[str, Any]) -> None:
    """For the agent when it is adapted, and for each call, since a run can bring options too."""
    stored = options.get("store") and getattr(client, "STORES_BY_DEFAULT", False)
    if stored or options.get("conversation_id"):
        raise unsupported("store=True or a conversation id", NO_REMOTE_HISTORY)
    for tool in options.get("tools") or ():
        if getattr(tool, "approval_mode", None) == "always_require":
            raise unsupported(f"the approval_mode of {tool.name}", NO_PAUSES)
        if adapter.tool_layers and not is_function(tool):
            raise unsupported("a hosted or declaration-only tool", NO_REMOTE_TOOLS)
        bound = getattr(getattr(tool, "func", None), "keywords", {})  # by functools.partial
        if bound and bound.keys() & tool.parameters().get("properties", {}).keys():
            raise unsupported(f"functools.partial as the tool {tool.name}", NO_BOUND_VALUES)


def bridge_of(context: af.ChatContext | af.FunctionInvocationContext) -> Bridge:
    """It comes in `kwargs`, and must not go on with them to the client or the tool."""
    if BRIDGE in context.kwargs:
        context.metadata[BRIDGE] = context.kwargs.pop(BRIDGE)
    bridge: Bridge = context.metadata[BRIDGE]
    return bridge


@af.chat_middleware
async def model_call(context: af.ChatContext, call_next: CallNext) -> None:
    bridge = bridge_of(context)
    options = dict(context.options or {})
    check(bridge.adapter, context.client, options)
    tools, instructions = options.get("tools") or [], options.pop("instructions", None)
    system = [af.Message("system", [instructions])] if instructions else []
    aside: list[af.Content] = []  # such as reasoning: it leaves with the next text that passes

    async def send(messages: list[af.Message], offered: list[Any], cap: int | None) -> Pieces:
        offered = [*offered, *(tool for tool in tools if not is_function(tool))]
        sending = options | {"tools": offered or None, "max_tokens": cap}
        if system and messages and messages[0] is system[0]:
            sending["instructions"], messages = instructions, messages[1:]
        outside = context.messages, context.options, context.result
        context.messages = messages
        context.options = {key: value for key, value in sending.items() if value is not None}
        aside.clear()
        try:
            await call_next()
            response: Any = context.result
        finally:  # middleware further out shares the context, and must not find the raw reply
            context.messages, context.options, context.result = outside
        if context.stream:
            async with response as stream:
                async for update in stream:
                    aside.extend(each for each in update.contents if is_other(each))
                    yield update.text
                response = await stream.get_final_response()
        counts = response.usage_details or {}
        tokens: Any = tuple(counts.get(f"{k}_token_count") for k in ("input", "output", "total"))
        yield Reply(response.messages, response, tokens, response.finish_reason)

    async def updates() -> AsyncIterator[af.ChatResponseUpdate]:
        same: dict[str, Any] = {"role": "assistant", "message_id": uuid4().hex}
        async with aclosing(pieces):
            async for piece in pieces:
                if isinstance(piece, str):
                    contents, aside[:] = [*aside, af.Content.from_text(piece)], []
                    yield af.ChatResponseUpdate(contents=contents, **same)
                else:
                    yield last_update(piece, aside, same)

    functions = [ForeignTool(t, t.input_model or t.parameters()) for t in tools if is_function(t)]
    messages = [*system, *context.messages]
    pieces = bridge.model_call(messages, functions, options.get("max_tokens"), send)
    if context.stream:
        context.result = af.ResponseStream(updates(), finalizer=af.ChatResponse.from_updates)
    else:
        reply: Any = [piece async for piece in pieces][-1]
        if reply.mark:
            reply.items[0].contents[0].additional_properties[MARK] = reply.mark
        usage = reply.response and reply.response.usage_details
        context.result = af.ChatResponse(messages=reply.items, usage_details=usage, **about(reply))


def last_update(reply: Reply, aside: list[Any], same: dict[str, Any]) -> af.ChatResponseUpdate:
    """All that has not been streamed. A refusal replaces the text that was."""
    refused = reply.mark and reply.mark["refused"]
    if reply.mark:
        text = reply.items[0].text if refused else ""
        contents = [af.Content.from_text(text, additional_properties={MARK: reply.mark})]
    else:
        contents = aside + [each for m in reply.items for each in m.contents if is_call(each)]
    if reply.response and reply.response.usage_details:
        contents.append(af.Content.from_usage(reply.response.usage_details))
    return af.ChatResponseUpdate(
        contents=contents, merge_mode="replace" if refused else None, **same, **about(reply)
    )


def about(reply: Reply) -> dict[str, Any]:
    """What is safe to pass on from the model's response. Its raw form holds the raw text."""
    names = ("response_id", "model", "created_at", "finish_reason")
    known = {name: getattr(reply.response, name, None) for name in names}
    return known | {"finish_reason": "stop"} if reply.mark else known


def call_in(context: af.FunctionInvocationContext) -> ToolCall:
    return ToolCall(context.metadata["call_id"], context.function.name, dict(context.arguments))


@af.function_middleware
async def real_arguments(context: af.FunctionInvocationContext, call_next: CallNext) -> None:
    """It stands outermost, so that the agent's own guards judge what will really run."""
    call = call_in(context)
    if (arguments := bridge_of(context).real_arguments(call)) is not call.arguments:
        context.arguments = arguments
    await call_next()


@af.function_middleware
async def tool_call(context: af.FunctionInvocationContext, call_next: CallNext) -> None:
    call = call_in(context)

    async def execute(arguments: dict[str, Any]) -> tuple[ToolResult, Any]:
        if arguments is not call.arguments:
            context.arguments = arguments
        await call_next()
        text = af.Content.from_function_result(call.id, result=context.result).result
        return ToolResult(text), context.result

    def rewrite(result: ToolResult, native: Any) -> list[af.Content]:
        if isinstance(result.error, SIGNALS):
            raise result.error
        return with_text(result.text, af.Content.from_function_result(call.id, result=native).items)

    try:
        context.result = await bridge_of(context).tool_call(call, execute, rewrite)
    except SIGNALS:
        raise
    except Exception as error:
        # The framework would report any other exception to the model, and carry on.
        raise af.MiddlewareFailure(f"A layer failed with {type(error).__name__}.") from error


def read(messages: Sequence[af.Message]) -> list[Entry]:
    entries = []
    for native in messages:
        for each in (results := [c for c in native.contents if c.type == "function_result"]):
            result = ToolResult(
                each.result or "", "error" if each.exception else "ok", each.call_id or ""
            )
            entries.append(Entry(Message.of(result), [af.Message("tool", [each])]))
        if rest := [each for each in native.contents if each.type != "function_result"]:
            calls = [
                read_call(c.call_id or "", c.name or "", c.arguments) for c in rest if is_call(c)
            ]
            role: Any = {"developer": "system"}.get(native.role, native.role)
            mark = next(filter(None, (each.additional_properties.get(MARK) for each in rest)), None)
            item = af.Message(native.role, rest) if results else native
            entries.append(Entry(Message(role, native.text, tuple(calls)), [item], mark))
    return entries


def write(message: Message, originals: list[af.Message]) -> list[af.Message]:
    old = [content for original in originals for content in original.contents]
    if message.role == "tool":
        parts = with_text(message.text, old[0].items if old else ())
        contents = [af.Content.from_function_result(message.tool_call_id or "", result=parts)]
    else:
        contents = (
            with_text(message.text, old)
            if message.text or not message.tool_calls
            else [each for each in old if is_other(each)]
        )
        extras = {each.call_id: each.additional_properties for each in old if is_call(each)}
        for call in message.tool_calls:
            contents.append(
                af.Content.from_function_call(
                    call.id,
                    call.name,
                    arguments=json_of(call),
                    additional_properties=extras.get(call.id),
                )
            )
    return [af.Message(message.role, contents)]


def with_text(text: str, old: Sequence[af.Content] | None) -> list[af.Content]:
    return [*(each for each in old or () if is_other(each)), af.Content.from_text(text)]


def is_function(tool: object) -> bool:
    return isinstance(tool, af.FunctionTool) and not tool.declaration_only


def is_call(content: af.Content) -> bool:
    return content.type == "function_call" and not (content.informational_only or content.hosted)


def is_other(content: af.Content) -> bool:
    return content.type not in ("text", "usage") and not is_call(content)
