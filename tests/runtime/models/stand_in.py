"""A loopback server that plays a provider, and the pieces of its replies."""

import json
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from callnext.models import LiveModel, Provider

KEY = "sk-marker-0123456789"


@dataclass
class Answer:
    body: str | bytes
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/event-stream"})
    then: str = "end"  # or "drop" the connection, or "stall" by sending `drip` for ever
    drip: bytes = b": still here\n\n"


def stream(*events, then="end"):
    return Answer("".join(f"data: {json.dumps(event)}\n\n" for event in events), then=then)


def endless(event):
    return Answer("", then="stall", drip=stream(event).body.encode())


def whole(body, status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Answer(json.dumps(body), status, {"Content-Type": "application/json", **headers})


def error(status, code=None, message="No.", **headers):
    return whole({"error": {"code": code, "message": message}}, status, **headers)


def chunk(content=None, finish=None, **delta):
    return {"choices": [{"delta": {"content": content, **delta}, "finish_reason": finish}]}


def part(arguments, name=None, **fields):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


def delta(text):
    return {"type": "response.output_text.delta", "delta": text}


def ended(status="completed", **fields):
    return {"type": f"response.{status}", "response": {"status": status, **fields}}


def done(item):
    return {"type": "response.output_item.done", "item": item}


def function_call(arguments, call_id="a"):
    return {"type": "function_call", "call_id": call_id, "name": "weather", "arguments": arguments}


def weather(city: str = "here") -> str:
    """Today's weather."""
    return f"Rain in {city}."


def says(text, api="chat"):
    return stream(chunk(text, "stop")) if api == "chat" else stream(delta(text), ended())


class StandIn(ThreadingHTTPServer):
    """Gives its answers in turn and repeats the last. A function picks one from the body."""

    request_queue_size = 100

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers, self.bodies, self.seen = [says("Hello.")], [], []
        self.hung_up, self.stopped = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.002,), daemon=True).start()

    def model(self, *answers, api="chat", name="tiny", key=KEY, **options):
        self.answers = list(answers) or [says("Hello.", api)]
        return LiveModel(Provider(f"{self.url}/v1", name, key, api, **options))

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            super().handle()
        self.server.hung_up.set()

    def do_POST(self):
        server = self.server
        server.bodies.append(
            body := json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        server.seen.append((self.path, self.headers, self.client_address))
        answer = server.answers.pop(0) if len(server.answers) > 1 else server.answers[0]
        answer = answer(body) if callable(answer) else answer
        data = answer.body if isinstance(answer.body, bytes) else answer.body.encode()
        self.send_response(answer.status)
        promised = len(data) if answer.then == "end" else 10**9
        for name, value in {**answer.headers, "Content-Length": promised}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)
        while answer.then == "stall" and not server.stopped.wait(0.005):
            self.wfile.write(answer.drip)
        self.close_connection = answer.then != "end"

    def log_message(self, *args):
        pass


def install_az(folder, prints="", complains=""):
    """Write a fake Azure CLI into `folder`. Gives the file in which it notes each use."""
    log = folder / "az.log"
    (folder / "az.py").write_text(
        "import sys\n"
        f"print(*sys.argv[1:], file=open({str(log)!r}, 'a'), flush=True)\n"
        f"print({prints!r})\n"
        f"sys.exit({complains!r} or 0)\n"
    )
    command = f'"{sys.executable}" -S "{folder / "az.py"}"'
    (folder / "az.cmd").write_text(f"@{command} %*\n")
    (folder / "az").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    (folder / "az").chmod(0o755)
    return log
