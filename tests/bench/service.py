"""Lesson 29's service, beside the same endpoint with no runtime and on LangChain.

All have the same routes, tokens, locks, database and MCP tool, and the same guards: a length
limit, a blocked word, a time limit, a budget and our streaming redactor. Each calls a provider on
loopback, which answers at once. The others keep their history as plain dicts, which is the cheapest
way. There are two bare endpoints: one on the `openai` client, which callnext uses too, and one that
reads the provider's lines from httpx2 and handles no error, which is the least that can work.
"""

import asyncio
import json
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

from timing import duration, row

sys.path.append(str(Path(__file__).parents[2] / "lessons/29_serving"))
import desk_agent
from desk_store import Store

from callnext import Refusal, Stopped, Text
from callnext.pii import StreamRedactor

USUAL, CHUNKS, AT_ONCE, ROUNDS = 10, 50, 8, 7  # the usual history is ten messages
WORD, QUESTION = "word ", "Can I change my flight to Lisbon to the day after, and keep my seat?"
NAMES = ("callnext", "bare, on openai", "bare, on httpx2", "LangChain")


class PlainStore(Store):
    def read(self, key):
        found = self.db.execute("SELECT data FROM sessions WHERE key = ?", [json.dumps(key)])
        return SimpleNamespace(**json.loads(found.fetchone()[0]))

    def write(self, key, session):
        values = (json.dumps(key), "[]", json.dumps(vars(session)))
        self.db.execute("REPLACE INTO sessions VALUES (?, ?, ?)", values)


def guarded(reply):
    """What the service's agent does, written by hand round a function that streams text."""

    async def stream(text, session):
        if len(text) > 2_000 or re.search(r"\bpassword\b", text, re.I):
            yield Refusal("No.")
            return
        messages = [*session.messages, {"role": "user", "content": text}]
        if sum(len(each["content"]) for each in messages) > 400_000:
            yield Stopped("over the budget")
            return
        redactor, said = StreamRedactor(), []
        async for piece in reply(messages):
            if piece := redactor.feed(piece):
                said.append(piece)
                yield Text(piece)
        if piece := redactor.flush():
            said.append(piece)
            yield Text(piece)
        session.messages = [*messages, {"role": "assistant", "content": "".join(said)}]

    return SimpleNamespace(stream=stream)


def offered(agent):
    described = (
        {"name": t.name, "description": t.description, "parameters": t.schema} for t in agent.tools
    )
    return [{"type": "function", "function": each} for each in described]


def on_openai(agent, url):
    from openai import AsyncOpenAI

    create, tools = (
        AsyncOpenAI(base_url=url, api_key="unused").chat.completions.create,
        offered(agent),
    )
    system = {"role": "system", "content": agent.instructions}

    async def reply(messages):
        async for chunk in await create(
            model="m", stream=True, messages=[system, *messages], tools=tools
        ):
            yield chunk.choices[0].delta.content or ""

    return guarded(reply)


def on_httpx2(agent, url):
    import httpx2

    http, tools = httpx2.AsyncClient(base_url=url, trust_env=False), offered(agent)
    system = {"role": "system", "content": agent.instructions}

    async def reply(messages):
        body = {"model": "m", "stream": True, "messages": [system, *messages], "tools": tools}
        async with http.stream("POST", "/chat/completions", json=body) as response:
            async for line in response.aiter_lines():
                if line.startswith("data: {"):
                    yield json.loads(line[6:])["choices"][0]["delta"].get("content", "")

    return guarded(reply)


def langchain(agent, url):
    from langchain.agents import create_agent
    from langchain_core.tools import StructuredTool
    from langchain_openai import ChatOpenAI

    tools = [
        StructuredTool(
            name=t.name, description=t.description, args_schema=t.schema, coroutine=t.function
        )
        for t in agent.tools
    ]
    model = ChatOpenAI(model="m", base_url=url, api_key="unused", use_responses_api=False)
    graph = create_agent(model, tools, system_prompt=agent.instructions)

    async def reply(messages):
        async for chunk, _ in graph.astream({"messages": messages}, stream_mode="messages"):
            yield chunk.content

    return guarded(reply)


def serve(name, url, path, descriptor):
    import desk_api
    import uvicorn

    from callnext.models import LiveModel, Provider

    if build := dict(zip(NAMES, (None, on_openai, on_httpx2, langchain), strict=True))[name]:
        desk_api.Store = PlainStore
        desk_api.desk = lambda *arguments: build(desk_agent.desk(*arguments), url)
    app = desk_api.create_app(LiveModel(Provider(url, "m", "unused")), path)
    config = uvicorn.Config(app, log_level="warning")
    uvicorn.Server(config).run([socket.socket(fileno=int(descriptor))])


def provider(sizes, go_on):
    """It notes how many messages each request had, and after two words it waits for `go_on`."""

    def chunk(delta, ending=None, **more):
        choice = {"index": 0, "delta": delta, "finish_reason": ending}
        return f"data: {json.dumps({'id': 'c', 'model': 'm', 'choices': [choice], **more})}\n\n"

    usage = {"prompt_tokens": 500, "completion_tokens": 50, "total_tokens": 550}
    start = chunk({"role": "assistant"}) + chunk({"content": WORD}) * 2
    rest = chunk({"content": WORD}) * (CHUNKS - 2) + chunk({}, "stop", usage=usage)
    rest += "data: [DONE]\n\n"
    head = (
        f"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Length: {len(start + rest)}"
    )

    async def answer(reader, writer):
        try:
            while True:
                length = re.search(rb"length: (\d+)", await reader.readuntil(b"\r\n\r\n"), re.I)
                sizes.append((await reader.readexactly(int(length[1]))).count(b'"role"'))
                writer.write(f"{head}\r\n\r\n{start}".encode())
                await go_on.wait()
                writer.write(rest.encode())
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    return answer


class Contestant:
    def __init__(self, name, url, folder, cleanup, go_on):
        self.go_on = go_on
        self.name, self.store = name, Store(path := f"{folder}/{name}.db")
        self.token = self.store.new_token("kim", "customer")
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port, descriptor = listener.getsockname()[1], listener.fileno()
            command = [sys.executable, __file__, name, url, path, str(descriptor)]
            env = os.environ | {"NO_PROXY": "127.0.0.1"}
            worker = cleanup.enter_context(
                subprocess.Popen(command, pass_fds=[descriptor], env=env)
            )
            cleanup.callback(worker.kill)

    def fill(self, sessions, size):
        """Each request gets a session of its own, so that no history grows."""
        field = "text" if self.name == "callnext" else "content"
        pair = [{"role": "user", field: QUESTION}, {"role": "assistant", field: WORD * CHUNKS}]
        data = json.dumps({"format": 1, "messages": pair * (size // 2), "state": {}, "pending": []})
        rows = [(json.dumps(["kim", str(number)]), data) for number in range(sessions)]
        with self.store.db:
            self.store.db.executemany("REPLACE INTO sessions VALUES (?, '[]', ?)", rows)
        self.store.db.execute("PRAGMA wal_checkpoint")

    async def ask(self, number, alone=False):
        """Seconds to the first chunk. A raw socket, so that the client costs almost nothing."""
        if alone:  # so that work on later chunks cannot delay the first, as with a real model
            self.go_on.clear()
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        body, start = json.dumps({"text": QUESTION}), time.perf_counter()
        writer.write(
            f"POST /chat/{number} HTTP/1.1\r\nHost: desk\r\nConnection: close\r\n"
            f"Authorization: Bearer {self.token}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        await reader.readuntil(b"event: text")
        waited = time.perf_counter() - start
        self.go_on.set()
        rest = await reader.read()
        writer.close()
        assert rest.count(b"word") == CHUNKS and b"event: done" in rest, (self.name, rest)
        return waited

    async def round(self, size, each):
        """The time to the first chunk when idle, and then requests a second when busy."""
        self.fill(AT_ONCE * (each + 1), size)
        waits = [await self.ask(AT_ONCE * each + number, alone=True) for number in range(AT_ONCE)]

        async def customer(first):
            for number in range(first, first + each):
                await self.ask(number)

        start = time.perf_counter()
        await asyncio.gather(*(customer(n * each) for n in range(AT_ONCE)))
        return statistics.median(waits), AT_ONCE * each / (time.perf_counter() - start)


def report(what, figures, shown, cost):
    for name, values in zip(NAMES, figures, strict=True):
        row(f"{what}: {name}", shown(statistics.median(values)))
    # Each ratio is taken within a round, so that a busy machine slows both sides of it.
    ours, *plain, peer = ([cost(each) for each in values] for values in figures)
    for name, costs in zip(NAMES[1:3], plain, strict=True):
        behind = statistics.median(a / b for a, b in zip(ours, costs, strict=True))
        row(f"  cost beside {name}", f"{behind:.2f}×", "target 1.3×", behind <= 1.3)
    ahead = statistics.median(b / a for a, b in zip(ours, peer, strict=True))
    row("  lead over LangChain", f"{ahead:.1f}×", "target 3×", ahead >= 3)


async def main():
    sizes, go_on = [], asyncio.Event()
    server = await asyncio.start_server(provider(sizes, go_on), "127.0.0.1", 0)
    url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
    with tempfile.TemporaryDirectory() as folder, ExitStack() as cleanup:
        contestants = [Contestant(name, url, folder, cleanup, go_on) for name in NAMES]
        for contestant in contestants:
            await contestant.round(USUAL, 1)  # to warm up
        for size, each in (USUAL, 5), (USUAL * 10, 4), (USUAL * 100, 1):
            sizes.clear()
            rounds = [[await one.round(size, each) for one in contestants] for _ in range(ROUNDS)]
            assert set(sizes) == {size + 2}, "Each must send the whole history."
            waits, rates = (
                [[r[at][n] for r in rounds] for at in range(len(NAMES))] for n in (0, 1)
            )
            print(f"The service, with {size:,} messages of history and a reply of {CHUNKS} chunks")
            report("First chunk", waits, duration, lambda wait: wait)
            report("Requests a second", rates, lambda rate: f"{rate:.0f}", lambda rate: 1 / rate)
    await asyncio.sleep(0.1)  # the provider sees its connections close


if __name__ == "__main__":
    if len(sys.argv) > 1:
        serve(*sys.argv[1:])
    else:
        asyncio.run(main())
