"""The Chat Completions wire format, as OpenAI and the servers that imitate it speak it."""

from ..messages import Message, ToolCall
from ..request import Request
from .history import OUR_KEYS, REASONING
from .reply import (
    Draft,
    DraftCall,
    Json,
    as_written,
    json_object,
    listed,
    size_of,
    size_of_sealed,
)

REASONING_FIELDS = ("reasoning_content", "reasoning")  # a server gets back the one that it used
WORDS_IN = {"reasoning.text": "text", "reasoning.summary": "summary"}  # by the type of a detail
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
    for part in listed(delta.get("tool_calls")):
        add_to_call(part, draft)
    content = delta.get("content") or ""
    if isinstance(content, str):
        return content
    for part in listed(content):
        if thinking := part.get("thinking"):  # Mistral's reasoning, which it does not need back
            draft.has_reasoned = True
            draft.pieces_size += sum(size_of(each["text"]) for each in listed(thinking))
    return "".join(part.get("text") or "" for part in content)


def add_reasoning(delta: Json, draft: Draft) -> None:
    texts = {name: text for name in REASONING_FIELDS if (text := delta.get(name))}
    details = listed(delta.get("reasoning_details"))
    if not texts and not details:
        return
    # Some servers send the same words under two names, so only the largest counts.
    size = max([*map(size_of, texts.values()), sum(map(size_of_detail, details))])
    draft.has_reasoned = True
    draft.pieces_size += size
    for name, text in texts.items():
        draft.reasoning_text.setdefault(name, []).append(text)
    for detail in filter(size_of_detail, details):
        add_detail(detail, draft.reasoning)


def add_detail(detail: Json, blocks: list[Json]) -> None:
    """OpenRouter streams a block of reasoning in pieces, but its signature is for the whole."""
    words = WORDS_IN.get(detail.get("type", ""))
    if words is None:
        blocks.append(detail)
        return
    if not blocks or any(blocks[-1].get(key) != detail.get(key) for key in ("type", "index")):
        blocks.append({words: []})
    blocks[-1][words].append(detail.get(words) or "")
    blocks[-1] |= {
        key: value for key, value in detail.items() if key != words and value not in ("", None)
    }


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
    reasoning: Json = {name: "".join(pieces) for name, pieces in draft.reasoning_text.items()}
    if draft.reasoning:
        reasoning["reasoning_details"] = list(map(joined, draft.reasoning))
    if reasoning:
        for call in draft.calls:
            call.extra[REASONING] = reasoning


def joined(block: Json) -> Json:
    words = WORDS_IN.get(block.get("type", ""))
    return block if words is None else block | {words: "".join(block[words])}
