"""What both wire formats share: a reply is gathered, and judged only when its stream ends."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from ..messages import Refusal, Stopped, ToolCall, Update, Usage
from ..request import Request
from ..usage import BYTES_PER_TOKEN, estimate_usage

Json = dict[str, Any]

FILTERED = Refusal("The provider's content filter blocked this.")
MOST_CALLS = 512

# How servers spell the three endings that are not failures. Any other ending is a failure.
WHOLE = {"stop", "eos", "eos_token", "end_turn", "stop_sequence", "complete", "completed"}
WHOLE |= {"tool_calls", "tool_call", "tool_use", "function_call"}
CUT = {"length", "model_length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"}
BLOCKED = {"content_filter", "content_filtered", "guardrail_intervened", "refusal", "sensitive"}
BLOCKED |= {"safety", "prohibited_content", "blocklist", "recitation", "spii"}


@dataclass
class DraftCall:
    """A tool call that is still arriving."""

    id: str = ""
    name: str = ""
    pieces: list[str] = field(default_factory=list)
    index: int | None = None
    extra: Json = field(default_factory=dict)
    times_parsed: int = 0

    @property
    def written(self) -> str:
        return "".join(self.pieces)


@dataclass
class Draft:
    """A reply that is still arriving. Its text is passed on as it comes, so it is not here."""

    calls: list[DraftCall] = field(default_factory=list)
    refusal: list[str] = field(default_factory=list)
    reasoning: list[Json] = field(default_factory=list)  # blocks, in the wire format's own shape
    reasoning_text: dict[str, list[str]] = field(default_factory=dict)  # pieces, by field name
    phase: str | None = None  # the Responses API's label for the text
    usage: Usage | None = None
    endings: set[str] = field(default_factory=set)  # a late filter adds a second one
    error: object = None
    # Sizes in bytes. The Responses API sends a thing in pieces, and then again as a whole item.
    text_size: int = 0
    pieces_size: int = 0
    items_size: int = 0
    has_reasoned: bool = False

    @property
    def size(self) -> int:
        """All that the model has written, whether or not a layer can see it."""
        return self.text_size + max(self.pieces_size, self.items_size)

    def is_too_long(self, request: Request) -> bool:
        most_bytes = request.max_reply_tokens * BYTES_PER_TOKEN
        return self.size > most_bytes or len(self.calls) > MOST_CALLS

    def end(self, ending: str) -> None:
        """Gemini adds a detail, as in `content_filter: PROHIBITED_CONTENT`."""
        self.endings.add(ending.partition(":")[0].strip().lower())

    def count(self, read: object, written: object, total: object) -> None:
        """Some servers count reasoning only in the total, and some send zeros for "unknown"."""
        if isinstance(read, int) and isinstance(written, int) and min(read, written) >= 0:
            written = max(written, total - read) if isinstance(total, int) else written
            if read or written:
                self.usage = Usage(read, written)

    def estimate(self, request: Request) -> Usage:
        read = estimate_usage(request, []).input_tokens
        return Usage(read, -(-self.size // BYTES_PER_TOKEN), estimated=True)

    def has_ended_well(self) -> bool:
        known = bool(self.endings) and self.endings <= WHOLE | CUT
        return known or bool(self.endings & BLOCKED)

    def last_updates(self, request: Request) -> Iterator[Update]:
        """The updates that had to wait for the end."""
        if self.endings & BLOCKED:
            yield FILTERED
        elif self.refusal:
            yield Refusal("".join(self.refusal))
        elif self.endings & CUT and (cap := request.max_output_tokens) is not None:
            yield Stopped(f"the reply was cut off, with max_output_tokens at {cap:,}")
        elif self.endings & CUT:
            yield Stopped("the model ran out of room for its reply")
        else:
            yield from self.tool_calls(request)
        if self.usage is not None:
            yield self.usage
        elif self.has_reasoned or (self.calls and not self.endings <= WHOLE):
            yield self.estimate(request)  # the runtime's own estimate covers only what it saw

    def tool_calls(self, request: Request) -> Iterator[ToolCall]:
        history = (*request.messages, *request.session.messages, *request.run.messages)
        taken = {"", *(call.id for message in history for call in message.tool_calls)}
        owners = request.session.turns.call_ids

        def is_free(name: str) -> bool:
            """Claims it too, since an overlapping run may be looking for an id as well."""
            return name not in taken and owners.setdefault(name, request.run) is request.run

        # Counted, not random, so that a recording of the next request still matches.
        spare = filter(is_free, (f"call{n:05}" for n in count(1)))
        for call in self.calls:
            taken.add(call_id := call.id if is_free(call.id) else next(spare))
            arguments = json_object(call.written.strip() or "{}")
            unreadable = call.written if arguments is None else None
            yield ToolCall(call_id, call.name or "unnamed", arguments or {}, unreadable, call.extra)


def listed(value: list[Json] | None) -> list[Json]:
    """A list in one event. No real one is this long, and reading it would hold up other tasks."""
    if value and len(value) > 2 * MOST_CALLS:
        raise ValueError("too many entries in one event")
    return value or []


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))


def size_of_sealed(value: object) -> int:
    """A signature or encrypted reasoning is much longer than the words that it stands for."""
    return len(as_written(value)) // 2


def json_object(text: str) -> Json | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def as_written(arguments: object) -> str:
    """Arguments should come as JSON text, but some servers send the object itself."""
    if arguments is None:
        return ""
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
