"""Layers inside the OpenAI Agents SDK."""

import json
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import replace
from itertools import count
from time import time
from typing import Any, Unpack

import agents as oa
from agents.function_schema import function_schema
from agents.models.fake_id import FAKE_RESPONSES_ID as NO_ID
from agents.tool import (
    default_tool_error_function,
    invoke_function_tool,
    resolve_function_tool_failure_error_function,
    set_function_tool_failure_error_function,
)
from openai.types import responses

from ..messages import Message, ToolResult
from .bridge import Bridge
from .finish_reasons import noting_endings
from .foreign_model import Pieces, Reply
from .foreign_tools import ForeignTool
from .history import MARK, Entry, json_of, read_call
from .openai_agents_store import carrying
from .seams import (
    NO_PAUSES,
    NO_REMOTE_HISTORY,
    NO_REMOTE_TOOLS,
    NO_SHORTCUTS,
    Adapter,
    Seams,
    unsupported,
)

Prompt = str | list[oa.TResponseInputItem]
CURRENT = ContextVar[tuple[Bridge, oa.RunConfig]]("callnext_run")
TEXT_PARTS = ("input_text", "output_text", "text")


def adapt(agent: oa.Agent[Any], **seams: Unpack[Seams]) -> "AdaptedRunner":
    """A runner for this agent and those it hands off to, with these layers inside."""
    return AdaptedRunner(agent, Adapter(read, write, **seams))


class AdaptedRunner:
    """The three methods of `Runner`, less their first argument.

    It is a runner and not an agent, because the SDK shows an agent neither its session nor the
    end of a failed run.
    """

    def __init__(self, agent: oa.Agent[Any], adapter: Adapter) -> None:
        self.adapter, self._agent = adapter, layered(agent, adapter, {})

    async def run(self, input: Prompt, **options: Any) -> oa.RunResult:
        with self._bridge(input, options) as bridge:
            try:
                return await oa.Runner.run(self._agent, input, **options)
            finally:
                await bridge.close()

    def run_sync(self, input: Prompt, **options: Any) -> oa.RunResult:
        with self._bridge(input, options) as bridge:
            try:
                return oa.Runner.run_sync(self._agent, input, **options)
            finally:
                if bridge.layers:
                    bridge.layers.get_loop().run_until_complete(bridge.close())

    def run_streamed(self, input: Prompt, **options: Any) -> oa.RunResultStreaming:
        with self._bridge(input, options) as bridge:
            result = oa.Runner.run_streamed(self._agent, input, **options)
        assert result.run_loop_task is not None
        result.run_loop_task.add_done_callback(lambda _: bridge.layers and bridge.layers.cancel())
        return result

    @contextmanager
    def _bridge(self, input: Prompt, options: dict[str, Any]) -> Iterator[Bridge]:
        config = options.get("run_config") or {}
        config = oa.RunConfig(**config) if isinstance(config, dict) else config
        if config.model is not None:
            raise unsupported(
                "RunConfig(model=...)", "It would skip the layers. Set it on the agent."
            )
        if isinstance(input, oa.RunState):
            raise unsupported("a RunState", NO_PAUSES)
        for name in ("previous_response_id", "auto_previous_response_id", "conversation_id"):
            if options.get(name):
                raise unsupported(name, NO_REMOTE_HISTORY)
        conversation = getattr(options.get("session"), "session_id", None)
        bridge = Bridge(self.adapter, self._agent.name, conversation)
        options["session"] = carrying(options.get("session"), bridge.state)
        token = CURRENT.set((bridge, config))
        try:
            yield bridge
        finally:
            CURRENT.reset(token)


def current() -> tuple[Bridge, oa.RunConfig]:
    if (found := CURRENT.get(None)) is None:
        raise RuntimeError("Run this agent with the runner that adapt() returned.")
    return found


def layered(agent: Any, adapter: Adapter, done: dict[int, Any]) -> oa.Agent[Any]:
    """A copy of the agent whose model and tools go through the layers, and so on down."""
    if not isinstance(agent, oa.Agent):
        raise unsupported("handoff(...)", "It hides its target. List the agent itself.")
    if agent.tool_use_behavior != "run_llm_again":
        raise unsupported("tool_use_behavior", NO_SHORTCUTS)
    if agent.mcp_servers and adapter.tool_layers:
        raise unsupported("mcp_servers", NO_REMOTE_TOOLS)
    if id(agent) not in done:
        done[id(agent)] = clone = agent.clone(
            model=LayeredModel(agent),
            model_settings=agent.model_settings,
            output_type=unless_marked(agent.output_type),
            tools=[layered_tool(tool, adapter) for tool in agent.tools],
        )
        clone.handoffs = [layered(target, adapter, done) for target in agent.handoffs]
    return done[id(agent)]  # type: ignore[no-any-return]


def unless_marked(kind: Any) -> Any:
    """The same output type, except that a reply which was refused or stopped stays text."""
    if kind in (None, str):
        return kind
    schema = kind if isinstance(kind, oa.AgentOutputSchemaBase) else oa.AgentOutputSchema(kind)

    def is_plain_text() -> bool:
        found = CURRENT.get(None)
        return bool(found and found[0].mark) or schema.is_plain_text()

    lenient: Any = copy(schema)
    lenient.is_plain_text = is_plain_text
    return lenient


def layered_tool(tool: oa.Tool, adapter: Adapter) -> oa.Tool:
    if getattr(tool, "needs_approval", False):
        raise unsupported(f"needs_approval on {tool.name}", NO_PAUSES)
    if not isinstance(tool, oa.FunctionTool):
        if adapter.tool_layers:
            raise unsupported(f"the tool {tool.name}", NO_REMOTE_TOOLS)
        return tool
    layered = copy(tool)
    layered.on_invoke_tool = LayeredTool(tool)
    layered.timeout_seconds = None  # the tool itself keeps it, so a wait in a layer does not count
    layered.tool_input_guardrails = list(map(on_real_call, tool.tool_input_guardrails or ()))
    return layered


def on_real_call(guardrail: oa.ToolInputGuardrail[Any]) -> oa.ToolInputGuardrail[Any]:
    """The same guardrail, which judges what will really run."""

    def check(data: oa.ToolInputGuardrailData) -> Any:
        return guardrail.guardrail_function(replace(data, context=real_context(data.context)))

    return replace(guardrail, guardrail_function=check, name=guardrail.get_name())


def real_context(context: Any) -> Any:
    call = read_call(context.tool_call_id, context.tool_name, context.tool_arguments)
    if (arguments := current()[0].real_arguments(call)) is not call.arguments:
        context = copy(context)
        context.tool_arguments = json_of(replace(call, arguments=arguments))
    return context


class LayeredTool:
    def __init__(self, tool: oa.FunctionTool) -> None:
        self.tool = copy(tool)
        if resolve_function_tool_failure_error_function(tool) is default_tool_error_function:
            set_function_tool_failure_error_function(self.tool, None)  # so that we see it raise
        self.arguments: Any = tool.params_json_schema
        if function := getattr(tool, "__wrapped__", None):
            self.arguments = function_schema(
                function, strict_json_schema=False
            ).params_pydantic_model

    async def __call__(self, context: Any, shown: str) -> Any:
        written = real_context(context).tool_arguments
        call = read_call(context.tool_call_id, self.tool.name, written)

        async def execute(arguments: dict[str, Any]) -> tuple[ToolResult, Any]:
            sending = written if arguments is call.arguments else json.dumps(arguments)
            output = await invoke_function_tool(
                function_tool=self.tool, context=context, arguments=sending
            )
            item = oa.ItemHelpers.tool_call_output_item(context.tool_call, output)
            return ToolResult(text_of(item["output"])), output

        def rewrite(result: ToolResult, output: Any) -> Any:
            parts = output if isinstance(output, list) else [output]
            media = [
                p for p in parts if isinstance(p, oa.ToolOutputImage | oa.ToolOutputFileContent)
            ]
            return [*media, oa.ToolOutputText(text=result.text)] if media else result.text

        guard = "tool_output_guardrails" if self.tool.tool_output_guardrails else ""
        return await current()[0].tool_call(call, execute, rewrite, guard)


class LayeredModel(oa.Model):
    def __init__(self, agent: oa.Agent[Any]) -> None:
        self.given = agent.model
        # Instructions that a function writes may hold a customer's data, so they are not exempt.
        self.instructions = agent.instructions if isinstance(agent.instructions, str) else ""

    def real_model(self) -> oa.Model:
        if isinstance(self.given, oa.Model):
            return self.given
        return current()[1].model_provider.get_model(self.given)

    def get_retry_advice(self, request: Any) -> Any:
        return self.real_model().get_retry_advice(request)

    async def get_response(self, *given: Any, **named: Any) -> oa.ModelResponse:
        reply: Any = [piece async for piece in self.pieces(False, *given, **named)][-1]
        usage = reply.response.usage if reply.response else oa.Usage()
        return oa.ModelResponse(
            output_of(reply), usage, getattr(reply.response, "response_id", None)
        )

    async def stream_response(self, *given: Any, **named: Any) -> AsyncIterator[Any]:
        numbers = count()

        def delta(text: str) -> responses.ResponseTextDeltaEvent:
            return responses.ResponseTextDeltaEvent(
                type="response.output_text.delta", delta=text, sequence_number=next(numbers),
                item_id=NO_ID, output_index=0, content_index=0, logprobs=[],
            )  # fmt: skip

        async with aclosing(self.pieces(True, *given, **named)) as pieces:
            async for piece in pieces:
                if isinstance(piece, str):
                    yield delta(piece)
                    continue
                if piece.mark and piece.mark["refused"]:
                    yield delta(text_of(piece.items[0]["content"]))
                response = piece.response or responses.Response.model_construct(
                    id=NO_ID, created_at=time()
                )
                yield responses.ResponseCompletedEvent(
                    type="response.completed",
                    response=response.model_copy(update={"output": output_of(piece)}),
                    sequence_number=next(numbers),
                )

    def pieces(
        self,
        streamed: bool,
        system_instructions: str | None,
        input: Prompt,
        model_settings: oa.ModelSettings,
        tools: list[Any],
        *given: Any,
        **named: Any,
    ) -> Pieces:
        system = [{"role": "system", "content": system_instructions}] if system_instructions else []
        ours = [t for t in tools if isinstance(getattr(t, "on_invoke_tool", None), LayeredTool)]
        others = [tool for tool in tools if not any(tool is each for each in ours)]

        async def send(items: list[Any], offered: list[Any], cap: int | None) -> Pieces:
            instructions = None
            if system and items and items[0] is system[0]:
                instructions, items = system_instructions, items[1:]
            endings: list[str] = []
            model = noting_endings(self.real_model(), endings)
            settings = replace(model_settings, max_tokens=cap)
            method: Any = model.stream_response if streamed else model.get_response
            call = method(instructions, items, settings, offered + others, *given, **named)
            try:
                if streamed:
                    async with aclosing(pieces_of(call, endings)) as pieces:
                        async for piece in pieces:
                            yield piece
                else:
                    yield reply_of(await call, endings)
            except oa.ModelBehaviorError:
                if "length" not in endings:
                    raise
                yield Reply(ending="length")  # it was cut off before its first word

        items = [*system, *oa.ItemHelpers.input_to_new_input_list(input)]
        functions = [ForeignTool(tool, tool.on_invoke_tool.arguments) for tool in ours]
        bridge = current()[0]
        bridge.run.instructions = self.instructions
        return bridge.model_call(items, functions, model_settings.max_tokens, send)


async def pieces_of(events: Any, endings: list[str]) -> Pieces:
    done, response = [], None
    async with aclosing(events):
        async for event in events:
            if event.type.endswith(".delta"):
                yield event.delta if event.type == "response.output_text.delta" else ""
            elif event.type == "response.output_item.done":
                done.append(event.item)
            elif event.type == "response.completed":
                response = event.response
    if response is None:
        raise oa.ModelBehaviorError("The model's stream ended before its reply did.")
    response.output = response.output or done
    yield reply_of(response, endings)


def reply_of(response: Any, endings: list[str]) -> Reply:
    kinds = ("input", "output", "total")
    tokens: Any = tuple(getattr(response.usage, f"{kind}_tokens", None) for kind in kinds)
    return Reply(response.output, response, tokens, endings[-1] if endings else None)


def output_of(reply: Reply) -> list[Any]:
    """`write` gives the dicts of a model's input, and its output is made of objects."""
    if reply.mark:
        reply.items[0]["provider_data"] = {
            MARK: reply.mark
        }  # the SDK stores it, and never sends it
    kinds: Any = {
        "message": responses.ResponseOutputMessage,
        "function_call": responses.ResponseFunctionToolCall,
    }
    return [kinds[item["type"]](**item) if isinstance(item, dict) else item for item in reply.items]


def read(items: Sequence[Any]) -> list[Entry]:
    """A reply is several items in a row: its reasoning, its text and each of its calls."""
    entries: list[Entry] = []
    for item in items:
        fields = as_dict(item)
        kind, role = fields.get("type"), fields.get("role", "assistant")
        if kind == "function_call_output":
            message = Message("tool", text_of(fields["output"]), tool_call_id=fields["call_id"])
        elif kind == "function_call":
            call = read_call(fields["call_id"], fields["name"], fields["arguments"])
            message = Message("assistant", tool_calls=(call,))
        else:
            text = text_of(fields.get("content")) if "role" in fields else ""
            message = Message("system" if role == "developer" else role, text)
        entry = Entry(message, [item], (fields.get("provider_data") or {}).get(MARK))
        if entries and entries[-1].message.role == message.role == "assistant":
            last = entries.pop()
            message = Message(
                "assistant",
                last.message.text + message.text,
                last.message.tool_calls + message.tool_calls,
            )
            entry = Entry(message, [*last.items, item], entry.mark)
        entries.append(entry)
    return entries


def write(message: Message, originals: list[Any]) -> list[Any]:
    old = [as_dict(item) for item in originals]
    key = "output" if message.role == "tool" else "content"
    holders = [item for item in old if "role" in item or message.role == "tool"]
    parts = [part for item in holders if isinstance(item[key], list) for part in item[key]]
    parts = [part for part in parts if part["type"] not in TEXT_PARTS]
    if message.role != "assistant":
        content = [*parts, {"type": "input_text", "text": message.text}] if parts else message.text
        if message.role == "tool":
            return [{"type": "function_call_output", "call_id": message.tool_call_id, key: content}]
        return [{"role": message.role, key: content}]
    calls = {item["call_id"]: item for item in old if item.get("type") == "function_call"}
    items = [
        item
        for item, fields in zip(originals, old, strict=True)
        if "role" not in fields and fields.get("type") != "function_call"
    ]
    if message.text or parts or not message.tool_calls:
        parts.append({"type": "output_text", "text": message.text, "annotations": []})
        name = holders[0].get("id", NO_ID) if holders else NO_ID
        items.append(
            {"type": "message", "id": name, "role": "assistant", "status": "completed", key: parts}
        )
    for call in message.tool_calls:
        fields = {"call_id": call.id, "name": call.name, "arguments": json_of(call)}
        items.append({**calls.get(call.id, {"type": "function_call"}), **fields})
    return items


def as_dict(item: Any) -> dict[str, Any]:
    return item if isinstance(item, dict) else item.model_dump(exclude_unset=True)


def text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content or () if part["type"] in TEXT_PARTS)
