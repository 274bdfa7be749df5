"""Serve any callnext model as a Chat Completions API, on this machine only.

Other frameworks cannot call our models, but they can all call this.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from callnext import Message, ModelError, Next, Request, Tool
from callnext.adapters.blocking import iterate
from callnext.adapters.history import json_of, read_call
from callnext.messages import Refusal, Text, ToolCall, Update, Usage
from callnext.models.chat import call_for
from callnext.usage import metered

Json = dict[str, Any]
HEADING = {"id": "loopback", "created": 0, "model": "loopback"}


@dataclass
class Loopback:
    url: str  # a client's base URL; any model name and any key will do
    bodies: list[Json] = field(
        default_factory=list
    )  # every request, as it arrived


@contextmanager
def serve(model: Next) -> Iterator[Loopback]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(
                self.rfile.read(int(self.headers["Content-Length"]))
            )
            loopback.bodies.append(body)
            with (
                suppress(ConnectionError),
                closing(iterate(metered(request_of(body, model)))) as updates,
            ):
                self.reply(updates, body.get("stream", False))

        def reply(self, updates: Iterator[Update], streamed: bool) -> None:
            started = False
            try:
                for event in (
                    events_of(updates)
                    if streamed
                    else [completion_of(updates)]
                ):
                    if not started:
                        self.start(
                            200,
                            "text/event-stream"
                            if streamed
                            else "application/json",
                        )
                        started = True
                    self.send(event, streamed)
            except ModelError as error:
                if not started:
                    self.start(
                        503 if error.transient else 400, "application/json"
                    )
                self.send({"error": {"message": str(error)}}, started)

        def start(self, status: int, kind: str) -> None:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()

        def send(self, value: Json, as_event: bool) -> None:
            text = json.dumps(value)
            self.wfile.write(
                (f"data: {text}\n\n" if as_event else text).encode()
            )

        def log_message(self, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        loopback = Loopback(f"http://127.0.0.1:{server.server_port}/v1")
        threading.Thread(
            target=server.serve_forever, args=(0.01,), daemon=True
        ).start()
        try:
            yield loopback
        finally:
            server.shutdown()


def request_of(body: Json, model: Next) -> Request:
    tools = tuple(
        described(**each["function"]) for each in body.get("tools") or ()
    )
    cap = body.get("max_completion_tokens") or body.get("max_tokens")
    return Request(tuple(map(message_of, body["messages"])), tools, model, cap)


def message_of(sent: Json) -> Message:
    content = sent.get("content") or ""
    text = (
        content
        if isinstance(content, str)
        else "".join(p.get("text", "") for p in content)
    )
    calls = tuple(
        read_call(each["id"], **each["function"])
        for each in sent.get("tool_calls") or ()
    )
    return Message(sent["role"], text, calls, sent.get("tool_call_id"))


def described(
    name: str, description: str = "", parameters: Any = None, **others: Any
) -> Tool:
    """A tool for the model to ask for. The client is the one that runs it."""
    tool = Tool(lambda: None, name, description)
    tool.schema = parameters or {}
    return tool


def events_of(updates: Iterator[Update]) -> Iterator[Json]:
    def event(delta: Json, ending: str | None = None, **more: Any) -> Json:
        choice = {
            "index": 0,
            "delta": {"role": "assistant", **delta},
            "finish_reason": ending,
        }
        return {
            **HEADING,
            "object": "chat.completion.chunk",
            "choices": [choice],
            **more,
        }

    calls = 0
    for update in updates:
        if isinstance(update, Text | Refusal):
            yield event({"content": update.text})
        elif isinstance(update, ToolCall):
            call = call_for(update)
            call["function"]["arguments"] = json_of(update)
            yield event({"tool_calls": [{"index": calls, **call}]})
            calls += 1
        elif isinstance(update, Usage):  # always the last, and always there
            usage = {
                "prompt_tokens": update.input_tokens,
                "completion_tokens": update.output_tokens,
                "total_tokens": update.total_tokens,
            }
            yield event({}, "tool_calls" if calls else "stop", usage=usage)


def completion_of(updates: Iterator[Update]) -> Json:
    """The streamed reply, collected."""
    events = list(events_of(updates))
    deltas = [event["choices"][0]["delta"] for event in events]
    text = "".join(each.get("content", "") for each in deltas)
    message: Json = {"role": "assistant", "content": text}
    if calls := [
        call for each in deltas for call in each.get("tool_calls", ())
    ]:
        message["tool_calls"] = calls
    choice = {
        "index": 0,
        "message": message,
        "finish_reason": "tool_calls" if calls else "stop",
    }
    return {**events[-1], "object": "chat.completion", "choices": [choice]}
