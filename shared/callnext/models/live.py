"""A real model, behind the `openai` client. Nothing is imported or opened until its first call."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import ModelError
from ..messages import Text, Update, Updates
from ..request import Request
from ..run import NOTHING_SPENT
from . import chat, failures, responses
from .connections import note_connections, was_stale
from .foundry import AzLogin
from .reply import Json, Reply
from .settings import Provider, provider_from, read_settings

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from openai import AsyncOpenAI, AsyncStream

# Fields that some servers refuse, and what to send them instead.
SECOND_CHOICE = {"stream_options": None, "max_tokens": "max_completion_tokens"}
CONNECT_SECONDS = 10

# Held here and not by a model, so that dropping a model does not drop an open connection.
open_clients: "dict[object, tuple[AsyncOpenAI, object]]" = {}


def live_model(
    folder: Path | None = None, *, settings: Mapping[str, str] | None = None
) -> "LiveModel | Unusable":
    """The model that the settings name. Without AF_LIVE=1 among them, it calls nothing.

    Unless given, they come from the environment and the `.env` in `folder`, by default this one.
    """
    try:
        found = read_settings(folder or Path.cwd()) if settings is None else settings
        return LiveModel(provider_from(found))
    except ValueError as error:
        return Unusable("live: not set up", str(error))


@dataclass(eq=False)
class Unusable:
    """A model that could not be set up. It says why when called, so guards work without it."""

    label: str
    problem: str
    failure: ModelError | None = None

    async def __call__(self, request: Request) -> Updates:
        self.failure = ModelError(self.problem)
        yield NOTHING_SPENT  # nothing was sent, so there is nothing to estimate
        raise self.failure


class LiveModel:
    """One provider's model. It never retries: that is a layer's job."""

    def __init__(self, provider: Provider, http: "Callable[[], AsyncClient] | None" = None) -> None:
        self.provider = provider
        self.label = f"live: {provider.model}"
        self.failure: ModelError | None = None  # the latest, even if a layer has hidden it
        self._http = http
        self._wire = chat if provider.api == "chat" else responses
        self._key = AzLogin() if provider.key is None else provider.key
        self._refused_fields: set[str] = set()

    async def __call__(self, request: Request) -> AsyncGenerator[Update, None]:
        try:
            async with aclosing(self._ask(request)) as updates:
                async for update in updates:
                    yield update
        except ModelError as error:
            self.failure = error
            raise

    async def _ask(self, request: Request) -> AsyncGenerator[Update, None]:
        import httpx2
        import openai

        body = {"model": self.provider.model, "stream": True, **self._wire.body(request)}
        client, reply, failure = await self._client(), Reply(), None
        status, headers = None, httpx2.Headers()
        try:
            async with aclosing(self._events(client, body)) as events:
                async for event in events:
                    if text := self._wire.read(event, reply):
                        yield Text(text)
        except ModelError:  # no sign-in, or not in the recording
            yield NOTHING_SPENT  # nothing was sent, so there is nothing to estimate
            raise
        except (TimeoutError, openai.APITimeoutError, httpx2.TimeoutException) as error:
            never_connected = isinstance(error.__cause__, httpx2.ConnectTimeout)
            failure = (failures.unreachable if never_connected else failures.silent)(self.provider)
        except (openai.APIConnectionError, httpx2.RequestError):
            failure = failures.unreachable(self.provider)
        except openai.APIError as error:
            reply.error = error.body if isinstance(error.body, dict) else {"message": error.body}
            if isinstance(error, openai.APIStatusError):
                status, headers = error.status_code, error.response.headers
        except (ValueError, LookupError, TypeError, AttributeError):  # not the JSON we expect
            failure = failures.garbled(self.provider)

        if failures.codes_of(reply.error) & failures.FILTER_CODES:
            reply.endings.add("content_filter")
        elif reply.error is not None:
            failure = failures.rejected(self.provider, status, reply.error, headers, client.api_key)
        if failure is not None:
            raise failure  # out here, it does not drag along an exception that may hold the key
        for update in reply.finish(request):
            yield update

    async def _events(self, client: "AsyncOpenAI", body: Json) -> AsyncGenerator[Any, None]:
        import openai

        async with await self._post(client, body) as stream:
            kind = stream.response.headers.get("content-type", "")
            if kind.startswith(("application/json", "text/html")):  # not a stream after all
                whole = json.loads(await stream.response.aread())
                if whole.get("error"):
                    raise openai.APIError("", stream.response.request, body=whole["error"])
                yield whole
                return
            while True:
                # The client's own timeout is not enough: keep-alive comments would reset it.
                async with asyncio.timeout(self.provider.timeout):
                    event = await anext(stream, None)
                if event is None:
                    return
                yield event

    async def _post(self, client: "AsyncOpenAI", body: Json) -> "AsyncStream[object]":
        """Send the request. Events come back as plain JSON, since few servers fit the types."""
        import openai

        refused = set(self._refused_fields)
        while True:
            for field in refused & body.keys():
                value = body.pop(field)
                if instead := SECOND_CHOICE[field]:
                    body[instead] = value
            try:
                stream = await client.post(
                    self._wire.PATH,
                    content=json.dumps(body, ensure_ascii=False).encode(errors="replace"),
                    cast_to=object,
                    stream=True,
                    stream_cls=openai.AsyncStream[object],
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                named = [field for field in SECOND_CHOICE if field in body and field in str(error)]
                if not named:
                    raise
                refused.add(named[0])
            except openai.APIConnectionError as error:
                if not was_stale(error):  # each stale connection is dropped, so this ends
                    raise
            else:
                self._refused_fields |= refused
                return stream

    async def _client(self) -> "AsyncOpenAI":
        """One client for each event loop, because a connection cannot outlive its loop."""
        slot = (asyncio.get_running_loop(), self.provider, self._http)
        if slot not in open_clients:
            keeper = self._keep_client(slot)
            open_clients[slot] = (await anext(keeper), keeper)
        return open_clients[slot][0]

    async def _keep_client(self, slot: object) -> "AsyncGenerator[AsyncOpenAI, None]":
        """A generator, since `asyncio.run` closes those at its end. That closes the client."""
        import openai

        try:
            http = (self._http or openai.DefaultAsyncHttpxClient)()
        except (ImportError, ValueError, OSError):
            settings = "HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE"
            raise ModelError(f"The HTTP client could not start. Check {settings}.") from None
        http.event_hooks["request"].append(note_connections)
        client = openai.AsyncOpenAI(
            base_url=self.provider.base_url,
            api_key=self._key,
            max_retries=0,
            timeout=openai.Timeout(self.provider.timeout, connect=CONNECT_SECONDS),
            http_client=http,
        )
        try:
            yield client
        finally:
            del open_clients[slot]
            await client.close()
