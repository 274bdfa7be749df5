"""The help desk over HTTP: uvicorn --factory desk_api:create_app"""

import asyncio
import json
import logging
import pathlib
import sys
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from typing import Annotated, Any

from desk_agent import desk
from desk_store import Busy, Key, Store
from fastapi import Body, Depends, FastAPI, HTTPException, Path
from fastapi.responses import Response, StreamingResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from mcp import Client, StdioServerParameters, stdio_client, types
from pydantic import StrictBool

from callnext import Next, Refusal, Session, Stopped, Text, Tool, Update
from callnext.models import live_model

SCRIPT = str(pathlib.Path(__file__).with_name("weather.py"))
WEATHER = StdioServerParameters(command=sys.executable, args=[SCRIPT])
Name = Annotated[str, Path(pattern="^[A-Za-z0-9_-]{1,64}$")]
Bearer = Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]
Start = Callable[[Session], AsyncGenerator[Update, None]]
Send = Callable[[str], None]  # takes each event, and "" after the last


def event(kind: str, text: str = "") -> str:
    return f"event: {kind}\ndata: {json.dumps(text)}\n\n"


async def turn(store: Store, key: Key, start: Start, send: Send) -> None:
    try:
        with store.open(key) as session:
            session.state["customer"] = key[0]
            # With the agent's tool_timeout, this is less than LOCK_SECONDS.
            async with asyncio.timeout(45), aclosing(start(session)) as run:
                async for update in run:
                    if isinstance(update, Text):
                        send(event("text", update.text))
                    elif isinstance(update, Refusal):
                        send(event("refusal", update.text))
                    elif isinstance(update, Stopped):
                        send(event("stopped", update.reason))
        send(event("done"))  # only now, because it says that the turn is saved
    except Busy:
        send(event("busy"))
    except Exception:  # its text is for the log, and not for the customer
        logging.exception("A turn failed.")
        send(event("error"))
    finally:
        send("")


def mcp_tool(client: Client, tool: types.Tool) -> Tool:
    async def call(**arguments: Any) -> str:
        result = await client.call_tool(tool.name, arguments)
        if result.is_error:  # the model is told only that the tool failed
            raise RuntimeError(result.content)
        return "\n".join(c.text for c in result.content if c.type == "text")

    return Tool(call, tool.name, tool.description, schema=tool.input_schema)


def create_app(model: Next | None = None, path: str = "desk.db") -> FastAPI:
    store = Store(path)
    running: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        log = sys.__stderr__ or sys.stderr  # a process needs a real file
        async with Client(stdio_client(WEATHER, log)) as client:
            listed = await client.list_tools()
            tools = [mcp_tool(client, each) for each in listed.tools]
            app.state.agent = desk(model or live_model(), store, tools)
            yield
            await asyncio.gather(*running)

    def signed_in(role: str) -> Any:
        async def user(bearer: Bearer) -> str:
            name, has = store.user(bearer.credentials)
            if has != role:
                raise HTTPException(403 if has else 401)
            return name

        return Depends(user)

    async def respond(key: Key, start: Start) -> StreamingResponse:
        """The turn has its own task, so it ends even if the reader leaves."""
        queue: asyncio.Queue[str] = asyncio.Queue()

        async def events(each: str) -> AsyncIterator[str]:
            while each:
                yield each
                each = await queue.get()

        task = asyncio.create_task(turn(store, key, start, queue.put_nowait))
        running.add(task)
        task.add_done_callback(running.discard)
        first = await queue.get()
        status = 409 if first == event("busy") else 200
        return StreamingResponse(
            events(first), status, media_type="text/event-stream"
        )

    app = FastAPI(lifespan=lifespan, max_body_size=32_000)
    customer, staff = signed_in("customer"), signed_in("staff")

    @app.post("/chat/{name}")
    async def chat(
        name: Name, text: Annotated[str, Body(embed=True)], who: str = customer
    ) -> StreamingResponse:
        def start(session: Session) -> Any:
            if session.pending:  # a new message would cancel the refund
                raise Busy
            return app.state.agent.stream(text, session=session)

        return await respond((who, name), start)

    @app.get("/chat/{name}")
    async def history(name: Name, who: str = customer) -> Response:
        saved = store.read((who, name)).messages
        said = [(m.role, m.text) for m in saved if m.text and m.role != "tool"]
        # FastAPI's own encoder fails on text that holds half an emoji.
        return Response(json.dumps(said), media_type="application/json")

    @app.get("/approvals", dependencies=[staff])
    async def waiting() -> list[dict[str, object]]:
        return store.waiting()

    @app.post("/approvals/{who}/{name}", dependencies=[staff])
    async def answer(
        who: str, name: Name, answers: dict[str, StrictBool]
    ) -> StreamingResponse:
        resume = app.state.agent.resume_stream
        return await respond((who, name), lambda each: resume(each, answers))

    return app
