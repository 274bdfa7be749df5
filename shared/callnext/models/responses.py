"""The Responses wire format, which OpenAI and Microsoft Foundry speak."""

from collections.abc import Iterator

from ..messages import Message
from ..request import Request
from .history import PHASE, REASONING
from .reply import Draft, DraftCall, Json, as_written, listed, size_of, size_of_sealed

SMALLEST_CAP = 16  # the service refuses a lower one


def body(request: Request, with_phases: bool = False) -> Json:
    """`with_phases` is for a model that labels its text as commentary or as a final answer."""
    sent: Json = {
        "input": [item for message in request.messages for item in items_for(message, with_phases)],
        "store": False,  # left alone, the service keeps conversations
        "include": ["reasoning.encrypted_content"],  # so we must keep the reasoning for it
    }
    if request.tools:
        sent["tools"] = [
            {
                "type": "function",
                "name": tool.name,
                "description": tool.description,
                "parameters": tool.schema,
                "strict": False,  # strict mode forbids optional arguments
            }
            for tool in request.tools
        ]
    if (cap := cap_for(request)) is not None:
        sent["max_output_tokens"] = cap
    return sent


def items_for(message: Message, with_phases: bool) -> Iterator[Json]:
    """Only reasoning carries an `id`. On other items it would refer to something stored."""
    if message.role == "tool":
        call_id = message.tool_call_id
        yield {"type": "function_call_output", "call_id": call_id, "output": message.text}
        return
    text = {"type": "message", "role": message.role, "content": message.text}
    if not message.tool_calls:
        is_answer = with_phases and message.role == "assistant"
        yield text | {"phase": "final_answer"} if is_answer else text
    for at, call in enumerate(message.tool_calls):
        yield from call.extra.get(REASONING, ())
        if at == 0 and message.text:
            phase = call.extra.get(PHASE, "commentary" if with_phases else None)
            yield text | {"phase": phase} if phase else text
        function = {"name": call.name, "arguments": as_written(call.arguments)}
        yield {"type": "function_call", "call_id": call.id, **function}


def read(event: Json, draft: Draft) -> str:
    """Add one event to the draft, and return the text in it."""
    match event.get("type"):
        case "response.output_text.delta":
            return str(event.get("delta") or "")
        case str(kind) if kind.endswith(".delta"):  # reasoning, arguments or a refusal
            draft.pieces_size += size_of(as_written(event.get("delta")))
            draft.has_reasoned |= "reasoning" in kind
        case "response.output_item.done":
            read_item(event["item"], draft)
        case "response.completed" | "response.incomplete" | "response.failed" as kind:
            read_ending(event["response"], kind.removeprefix("response."), draft)
        case "error":
            draft.error = event
        case None if "output" in event:  # it came whole
            return read_ending(event, "completed", draft)
    return ""


def read_item(item: Json, draft: Draft) -> str:
    parts = listed(item.get("content"))
    match item.get("type"):
        case "reasoning":
            read_reasoning(item, draft)
        case "function_call":
            name, written = item.get("name") or "", as_written(item.get("arguments"))
            draft.calls.append(call := DraftCall(item.get("call_id") or "", name, [written]))
            draft.items_size += size_of(name + written)
            if draft.reasoning:  # each call takes the reasoning that led to it
                call.extra[REASONING], draft.reasoning = draft.reasoning, []
        case "message":
            draft.phase = item.get("phase") or draft.phase
            if refusal := "".join(part.get("refusal") or "" for part in parts):
                draft.refusal.append(refusal)
                draft.items_size += size_of(refusal)
            return "".join(part.get("text") or "" for part in parts)
    return ""


def read_reasoning(item: Json, draft: Draft) -> None:
    sealed, content = item.get("encrypted_content"), listed(item.get("content"))
    summary = listed(item.get("summary"))
    words = "".join(part.get("text") or "" for part in (*content, *summary))
    if size := max(size_of(words), size_of_sealed(sealed)):
        draft.has_reasoned = True
        draft.items_size += size
    if size and (sealed or content):  # with neither, the service would look for a stored copy
        kept = {key: item[key] for key in ("id", "content", "encrypted_content") if item.get(key)}
        draft.reasoning.append({"type": "reasoning", "summary": summary, **kept})


def read_ending(response: Json, status: str, draft: Draft) -> str:
    usage = response.get("usage") or {}
    draft.count(*map(usage.get, ("input_tokens", "output_tokens", "total_tokens")))
    draft.error = response.get("error") or None
    reason = (response.get("incomplete_details") or {}).get("reason")
    draft.end(reason or response.get("status") or status)
    if output := listed(
        response.get("output")
    ):  # the final list replaces the items seen on the way
        draft.calls, draft.refusal, draft.reasoning, draft.items_size = [], [], [], 0
    if any(item.get("status") == "incomplete" for item in output):
        draft.end("max_output_tokens")
    return "".join(read_item(item, draft) for item in output)


def finish(draft: Draft, request: Request) -> None:
    if draft.usage is not None and draft.usage.output_tokens == cap_for(request):
        draft.end("max_output_tokens")  # llama.cpp says "completed" when it has reached the cap
    if draft.phase is not None:
        for call in draft.calls:
            call.extra[PHASE] = draft.phase


def cap_for(request: Request) -> int | None:
    cap = request.max_output_tokens
    return None if cap is None else max(cap, SMALLEST_CAP)
