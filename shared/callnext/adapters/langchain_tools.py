"""A LangChain tool call, on its way through the layers."""

from collections.abc import (
    Awaitable,
    Callable,
)
from dataclasses import replace
from typing import Any

from langchain.agents import middleware as lc
from langchain_core import messages as lm
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import (
    get_async_callback_manager_for_config,
    get_callback_manager_for_config,
)
from langchain_core.tools import BaseTool, Tool
from langgraph.errors import GraphBubbleUp
from langgraph.types import Command

from ..messages import Message, ToolResult
from .bridge import Bridge
from .history import read_call
from .langchain_messages import read, write

BRIDGE = "__callnext_bridge"


class RealArguments(lc.AgentMiddleware[Any, Any]):
    """It stands outermost, so that the agent's own guards judge what will really run.

    It also sends the tool's start and end events, with the values that the caller may see.
    """

    def wrap_tool_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        callbacks = get_callback_manager_for_config(request.runtime.config)
        events = callbacks.on_tool_start(**start_of(request.tool_call))
        try:
            result = handler(with_real_arguments(request))
        except BaseException as error:
            events.on_tool_error(error)
            raise
        events.on_tool_end(result)
        return result

    async def awrap_tool_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        callbacks = get_async_callback_manager_for_config(request.runtime.config)
        events = await callbacks.on_tool_start(**start_of(request.tool_call))
        try:
            result = await handler(with_real_arguments(request))
        except BaseException as error:
            await events.on_tool_error(error)
            raise
        await events.on_tool_end(result)
        return result


def start_of(call: Any) -> dict[str, Any]:
    named, arguments = {"name": call["name"]}, call["args"]
    event = {"input_str": str(arguments), "inputs": arguments, "tool_call_id": call["id"]}
    return {"serialized": named, **named, **event}


def with_real_arguments(request: Any) -> Any:
    bridge, asked = request.runtime.config["configurable"][BRIDGE], request.tool_call
    arguments = bridge.real_arguments(read_call(asked["id"], asked["name"], asked["args"]))
    return request.override(tool_call={**asked, "args": arguments})


class SilentTool:
    """The same tool with no callbacks, through which LangChain streams raw values."""

    def __init__(self, tool: BaseTool) -> None:
        self.tool = tool

    def __getattr__(self, name: str) -> Any:
        return getattr(self.tool, name)

    def invoke(self, call: Any, config: RunnableConfig) -> Any:
        return self.tool.invoke(call, {**config, "callbacks": []})

    async def ainvoke(self, call: Any, config: RunnableConfig) -> Any:
        return await self.tool.ainvoke(call, {**config, "callbacks": []})


async def tool_call(request: Any, handler: Callable[[Any], Awaitable[Any]], own_guard: str) -> Any:
    bridge: Bridge = request.runtime.config["configurable"][BRIDGE]
    asked = request.tool_call

    async def execute(arguments: dict[str, Any]) -> tuple[ToolResult, Any]:
        tool = request.tool and SilentTool(request.tool)
        native = await handler(request.override(tool_call={**asked, "args": arguments}, tool=tool))
        told = [entry.message for entry in read(tool_messages(native))]
        failed = any(each.status == "error" for each in told)
        return ToolResult("".join(each.text for each in told), "error" if failed else "ok"), native

    def rewrite(result: ToolResult, native: Any) -> Any:
        if isinstance(result.error, GraphBubbleUp):  # it steers the graph, and is no failure
            raise result.error
        [message] = write(Message.of(result), tool_messages(native))
        message.name = asked["name"]
        if isinstance(native, Command) and isinstance(native.update, dict):
            return replace(native, update=native.update | {"messages": [message]})
        return message

    call = read_call(asked["id"], asked["name"], asked["args"])
    return await bridge.tool_call(call, execute, rewrite, own_guard)


def tool_messages(result: Any) -> list[lm.ToolMessage]:
    """A tool returns a message, a command that holds one, or a list of those."""
    if isinstance(result, list):
        return [message for each in result for message in tool_messages(each)]
    if isinstance(result, Command) and isinstance(result.update, dict):
        return tool_messages(result.update.get("messages"))
    return [result] if isinstance(result, lm.ToolMessage) else []


def arguments_of(tool: BaseTool) -> Any:
    takes_one_string = isinstance(tool, Tool) and tool.args_schema is None
    return (
        {"type": "object", "properties": tool.args} if takes_one_string else tool.tool_call_schema
    )
