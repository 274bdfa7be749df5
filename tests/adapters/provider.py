"""A loopback Chat Completions server that can end, count and fail as a real provider does."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HEADING = {"id": "loopback", "created": 0, "model": "loopback"}


@dataclass
class Reply:
    message: dict
    ending: str = "stop"
    tokens: tuple = (10, 5, 15)
    endless: bool = False  # a stream repeats the message until the client leaves


@dataclass
class Rejection:
    status: int
    code: str


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.replies[min(self.server.calls, len(self.server.replies) - 1)]
        self.server.calls += 1
        self.server.last_body = body
        if isinstance(reply, Rejection):
            return self.whole(reply.status, {"error": {"message": "No.", "code": reply.code}})
        names = ("prompt_tokens", "completion_tokens", "total_tokens")
        usage = dict(zip(names, reply.tokens, strict=True))
        message = {"role": "assistant", **reply.message}
        if not body.get("stream"):
            choice = {"index": 0, "message": message, "finish_reason": reply.ending}
            whole = {"object": "chat.completion", "choices": [choice], "usage": usage}
            return self.whole(200, HEADING | whole)
        self.start(200, "text/event-stream")
        with suppress(ConnectionError):
            self.event(message)
            while reply.endless:
                self.event(message)
            self.event({}, reply.ending, usage=usage)

    def start(self, status, kind):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()

    def whole(self, status, body):
        self.start(status, "application/json")
        self.wfile.write(json.dumps(body).encode())

    def event(self, delta, ending=None, **more):
        choice = {"index": 0, "delta": delta, "finish_reason": ending}
        event = {**HEADING, "object": "chat.completion.chunk", "choices": [choice], **more}
        self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *args):
        pass


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.calls = f"http://127.0.0.1:{self.server_port}/v1", 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def play(self, *replies):
        """Give these in turn, and repeat the last."""
        self.replies, self.calls = replies, 0

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()
