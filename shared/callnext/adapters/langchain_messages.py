"""LangChain's messages as ours, and ours as LangChain's."""

from collections.abc import (
    Sequence,
)
from typing import Any

from langchain_core import messages as lm

from ..messages import Message, Role, ToolResult
from .history import MARK, Entry, read_call

TEXT_OR_CALL = ("text", "tool_use", "tool_call", "function_call")  # as providers name the blocks
RAW_COPIES = ("tool_calls", "function_call", "parsed", "logprobs")
ROLES: dict[str, Role] = {"system": "system", "developer": "system", "assistant": "assistant"}


def read(messages: Sequence[Any]) -> list[Entry]:
    entries = []
    for native in messages:
        if isinstance(native, lm.ToolMessage):
            status: Any = "error" if native.status == "error" else "ok"
            message = Message.of(ToolResult(str(native.text), status, native.tool_call_id))
        elif isinstance(native, lm.AIMessage):
            calls: Any = [*native.tool_calls, *native.invalid_tool_calls]
            calls = tuple(read_call(call["id"], call["name"], call["args"]) for call in calls)
            message = Message("assistant", str(native.text), calls)
        else:
            role = getattr(native, "role", native.type)
            message = Message(ROLES.get(role, "user"), str(native.text))
        entries.append(Entry(message, [native], native.response_metadata.get(MARK)))
    return entries


def joined(chunks: list[Any]) -> Any:
    """A streamed reply. LangChain completes arguments that are half written, so undo that."""
    whole = chunks[0] + chunks[1:] if chunks[1:] else chunks[0]
    reply: Any = lm.message_chunk_to_message(whole)
    for call in getattr(whole, "tool_call_chunks", ()):
        completed = [each for each in reply.tool_calls if each["id"] == call["id"]]
        if completed and read_call(call["id"], call["name"], call["args"]).unreadable:
            reply.tool_calls.remove(completed[0])
            reply.invalid_tool_calls.append(
                lm.InvalidToolCall(
                    type="invalid_tool_call",
                    id=call["id"],
                    name=call["name"],
                    args=call["args"],
                    error=None,
                )
            )
    return reply


def write(message: Message, originals: list[Any]) -> list[Any]:
    blocks = [b for each in originals if isinstance(each.content, list) for b in each.content]
    others = [b for b in blocks if isinstance(b, dict) and b.get("type") not in TEXT_OR_CALL]
    text = [{"type": "text", "text": message.text}] if message.text else []
    fields: dict[str, Any] = {"content": others + text if others else message.text}
    if originals:
        fields |= originals[0].model_dump(include={"id", "name", "artifact", "usage_metadata"})
        for name in ("additional_kwargs", "response_metadata"):
            fields[name] = {
                k: v for k, v in getattr(originals[0], name).items() if k not in RAW_COPIES
            }
    if message.role == "tool":
        status = "success" if message.status in ("ok", None) else "error"
        return [lm.ToolMessage(**fields, tool_call_id=message.tool_call_id, status=status)]
    if message.role == "assistant":
        calls = [
            {"id": c.id, "name": c.name, "args": c.unreadable or c.arguments}
            for c in message.tool_calls
        ]
        fields["tool_calls"] = [call for call in calls if isinstance(call["args"], dict)]
        fields["invalid_tool_calls"] = [call for call in calls if isinstance(call["args"], str)]
        return [lm.AIMessage(**fields)]
    return [(lm.SystemMessage if message.role == "system" else lm.HumanMessage)(**fields)]
