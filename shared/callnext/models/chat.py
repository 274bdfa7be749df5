"""The Chat Completions wire format, as OpenAI and the servers that imitate it speak it."""

from itertools import groupby

from ..messages import Message, ToolCall
from ..request import Request
from .history import OUR_KEYS, REASONING
from .reply import (
    MOST_CALLS,
    Draft,
    DraftCall,
    Json,
    as_written,
    json_object,
    size_of,
    size_of_sealed,
)

REASONING_FIELDS = ("reasoning_content", "reasoning")  # a server gets back the one that it used
MOST_PARSES = 16  # of one call while it arrives; with no limit, the work would be quadratic


def body(request: Request) -> Json:
    sent: Json = {
        "messages": [message_for(message) for message in request.messages],
        "stream_options": {"include_usage": True},
    }
    if request.tools:
        described = (
            {"name": tool.name, "description": tool.description, "parameters": tool.schema}
            for tool in request.tools
        )
        sent["tools"] = [{"type": "function", "function": each} for each in described]
    if request.max_output_tokens is not None:
        # The older name goes first: a server that wants the newer one says so, while one that
        # does not know the newer one may ignore it, and then there is no cap.
        sent["max_tokens"] = request.max_output_tokens
    return sent


def message_for(message: Message) -> Json:
    sent: Json = {"role": message.role, "content": message.text}
    if message.role == "tool":
        sent["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        sent["content"] = message.text or None
        sent["tool_calls"] = [call_for(call) for call in message.tool_calls]
        sent |= message.tool_calls[0].extra.get(REASONING, {})
    return sent


def call_for(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": as_written(call.arguments)}
    fields = {key: value for key, value in call.extra.items() if key not in OUR_KEYS}
    return {**fields, "id": call.id, "type": "function", "function": function}


def read(event: Json, draft: Draft) -> str:
    """Add one event to the draft, and return the text in it. Any field may be absent or null."""
    if usage := event.get("usage"):
        draft.count(*map(usage.get, ("prompt_tokens", "completion_tokens", "total_tokens")))
    choice = (event.get("choices") or [{}])[0]
    draft.error = choice.get("error") or None
    if ending := choice.get("finish_reason"):
        draft.end(ending)
    delta = choice.get("delta") or choice.get("message") or {}  # "message" if it came whole
    if refusal := delta.get("refusal"):
        draft.refusal.append(refusal)
        draft.pieces_size += size_of(refusal)
    add_reasoning(delta, draft)
    for part in delta.get("tool_calls") or ():
        if len(draft.calls) <= MOST_CALLS:
            add_to_call(part, draft)
    content = delta.get("content") or ""
    if isinstance(content, str):
        return content
    for part in content:
        if thinking := part.get("thinking"):  # Mistral's reasoning, which it does not need back
            draft.has_reasoned = True
            draft.pieces_size += sum(size_of(each["text"]) for each in thinking)
    return "".join(part.get("text") or "" for part in content)


def add_reasoning(delta: Json, draft: Draft) -> None:
    texts = {name: text for name in REASONING_FIELDS if (text := delta.get(name))}
    details = delta.get("reasoning_details") or []
    if not texts and not details:
        return
    # Some servers send the same words under two names, so only the largest counts.
    size = max([*map(size_of, texts.values()), sum(map(size_of_detail, details))])
    if size:
        draft.reasoning.append({**texts, "reasoning_details": details})
        draft.has_reasoned = True
        draft.pieces_size += size


def size_of_detail(detail: Json) -> int:
    words = detail.get("text") or detail.get("summary") or ""
    return size_of(words) + size_of_sealed(detail.get("data") or detail.get("signature"))


def add_to_call(part: Json, draft: Draft) -> None:
    """Servers omit or repeat both the id and the index, so a part must fit all that it states."""
    function = part.get("function") or {}
    call_id, index = str(part.get("id") or ""), part.get("index")
    name, piece = function.get("name") or "", as_written(function.get("arguments"))
    fitting = (
        call
        for call in reversed(draft.calls)
        if index in (None, call.index)
        and (not call_id or call.id in ("", call_id))
        and (not name or call.name in ("", name))
    )
    call = next(fitting, None)
    if call and name and piece.startswith("{") and (arguments := whole_arguments(call)) is not None:
        if json_object(piece) == arguments:
            piece = ""  # the same call, said again
        else:
            call = None
    if call is None:
        draft.calls.append(call := DraftCall(index=index))
    draft.pieces_size += size_of(piece) + (0 if call.name else size_of(name))
    call.id, call.name = call.id or call_id, call.name or name
    if piece:
        call.pieces.append(piece)
    for key, value in part.items():
        if value and key not in ("id", "index", "type", "function", *OUR_KEYS):
            draft.pieces_size += 0 if key in call.extra else size_of_sealed({key: value})
            call.extra[key] = value


def whole_arguments(call: DraftCall) -> Json | None:
    """The call's arguments, if they are already complete."""
    may_be_whole = call.pieces and call.pieces[-1].rstrip()[-1:] in ("}", "")
    if not may_be_whole or call.times_parsed >= MOST_PARSES:
        return None
    call.times_parsed += 1
    return json_object(call.written)


def finish(draft: Draft, request: Request) -> None:
    """Give the reasoning to every call, so that it survives a layer that drops some of them."""
    if not draft.calls:
        return
    reasoning: Json = {
        name: "".join(each.get(name, "") for each in draft.reasoning) for name in REASONING_FIELDS
    }
    details = [detail for each in draft.reasoning for detail in each["reasoning_details"]]
    reasoning["reasoning_details"] = joined(details)
    if reasoning := {name: value for name, value in reasoning.items() if value}:
        for call in draft.calls:
            call.extra[REASONING] = reasoning


def joined(details: list[Json]) -> list[Json]:
    """OpenRouter streams a block of reasoning in pieces, but its signature is for the whole."""
    blocks: list[Json] = []
    for (kind, _), group in groupby(details, lambda each: (each.get("type"), each.get("index"))):
        pieces = list(group)
        if words := {"reasoning.text": "text", "reasoning.summary": "summary"}.get(kind):
            block = {
                key: value
                for piece in pieces
                for key, value in piece.items()
                if value not in ("", None)
            }
            pieces = [block | {words: "".join(piece.get(words) or "" for piece in pieces)}]
        blocks += pieces
    return blocks
