"""The `openai` client, made safe for any server.

As it comes, it reads a line or an error of any size, follows a redirect anywhere, and adds headers
from the environment, whichever server it is calling.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, suppress
from functools import partial
from typing import Any

import httpx2
import openai

from ..errors import ModelError
from .failures import LARGEST_EVENT, TooLarge
from .settings import Provider

Http = Callable[[], httpx2.AsyncClient]
DROPPED = (httpx2.RemoteProtocolError, httpx2.ReadError, httpx2.WriteError)
SLICE = 16_384  # bytes that are parsed before other tasks get a turn


class Client(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """Nothing from the environment. Each request brings its own credentials."""
        return {"Content-Type": "application/json", "User-Agent": "callnext"}


def new_client(provider: Provider, make_http: Http | None) -> Client:
    try:
        http = make_http() if make_http else default_http(provider)
    except (ImportError, ValueError, OSError):
        settings = "HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE"
        raise ModelError(f"The HTTP client could not start. Check {settings}.") from None
    patience = min(10, provider.timeout * 0.8)  # it ends before the call's own time limit
    http.follow_redirects, http.max_redirects = True, 3
    http.event_hooks["request"].append(note_connection)
    http.event_hooks["response"] += [stay_on_server, partial(limit_body, seconds=patience)]
    return Client(
        base_url=provider.base_url,
        api_key="unused",
        max_retries=0,
        timeout=openai.Timeout(None, connect=patience),
        http_client=http,
    )


def default_http(provider: Provider) -> httpx2.AsyncClient:
    if not provider.is_local:
        return openai.DefaultAsyncHttpxClient()
    direct = httpx2.AsyncHTTPTransport(limits=openai.DEFAULT_CONNECTION_LIMITS)
    return httpx2.AsyncClient(transport=direct)  # with a transport of its own, it uses no proxy


async def note_connection(request: httpx2.Request) -> None:
    async def trace(step: str, details: object) -> None:
        request.extensions["new_connection"] |= "connect_tcp" in step

    request.extensions.update(trace=trace, new_connection=False)


def was_stale(error: BaseException | None) -> bool:
    """Whether a kept connection was dropped before any answer.

    llama.cpp closes its connection after each stream without saying so, and a call that follows
    at once can be written to it. That call never arrived.
    """
    return isinstance(error, DROPPED) and not error.request.extensions["new_connection"]


async def stay_on_server(response: httpx2.Response) -> None:
    """Another server must not get the key or the prompt, so a redirect to it loses its address."""
    if response.has_redirect_location:
        with suppress(httpx2.InvalidURL):
            here, there = response.url, response.url.join(response.headers.pop("location"))
            if (here.scheme, here.netloc) == (there.scheme, there.netloc):
                response.headers["location"] = str(there)


async def limit_body(response: httpx2.Response, seconds: float) -> None:
    """An error's body is left empty if it is too slow, too large or broken."""
    response.stream = response.extensions["body"] = body = Limited(response)
    response.headers.pop("content-encoding", None)  # `Limited` has to unpack it, to count it
    if not response.is_success:
        said = b""
        with suppress(TimeoutError, TooLarge, httpx2.RequestError):
            async with asyncio.timeout(seconds), aclosing(body):
                said = b"".join([piece async for piece in body])
        response.stream = httpx2.ByteStream(said)


class Limited(httpx2.AsyncByteStream):
    """A response's bytes. It raises TooLarge if too many come with no event among them."""

    def __init__(self, response: httpx2.Response) -> None:
        self.since_event = 0
        self.time_limit: Callable[[], asyncio.Timeout] = partial(asyncio.timeout, None)
        self._source = httpx2.Response(200, headers=response.headers, stream=response.stream)
        self._slices = self._read()  # one reader: after [DONE], the client asks again for the rest

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._slices

    async def _read(self) -> AsyncGenerator[bytes, None]:
        async with aclosing(self._source.aiter_bytes()) as chunks:
            while True:
                async with self.time_limit():
                    if not (chunk := await anext(chunks, b"")):
                        return
                for start in range(0, len(chunk), SLICE):
                    piece = chunk[start : start + SLICE]
                    self.since_event += len(piece)
                    if self.since_event > LARGEST_EVENT:
                        raise TooLarge
                    yield piece
                    async with self.time_limit():
                        await asyncio.sleep(0)  # a fast server never makes us wait

    async def aclose(self) -> None:
        await self._source.aclose()


class Stream(openai.AsyncStream[object]):
    """Events as plain JSON, since few servers fit the client's types."""

    @property
    def body(self) -> Limited:
        body: Limited = self.response.extensions["body"]
        return body

    async def _iter_events(self) -> AsyncIterator[Any]:
        events: Any = super()._iter_events()
        async with aclosing(events):
            async for event in events:
                if event.data.strip():  # the client would fail on a ping that has no data
                    self.body.since_event = 0
                    yield event
