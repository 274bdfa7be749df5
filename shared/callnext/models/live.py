"""A real model. The `openai` client is not imported until its first call."""

from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from .._failures import is_filter
from ..errors import ModelError
from ..messages import Stopped, Text, Update, Updates
from ..request import Request
from . import chat, failures, options, responses
from .deadline import Deadline
from .history import ORIGIN, fitted
from .reply import MOST_CALLS, Draft, Json, size_of
from .settings import Provider, provider_from, read_settings

if TYPE_CHECKING:
    from httpx2 import AsyncClient

    from .server import Server

Events = AsyncGenerator[Json, None]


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
        raise self.failure
        yield  # never reached: it makes this a stream, like any other model's reply


class LiveModel:
    """One provider's model. It never retries: that is a layer's job."""

    def __init__(self, provider: Provider, http: "Callable[[], AsyncClient] | None" = None) -> None:
        self.provider = provider
        self.label = f"live: {provider.model}"
        self.failure: ModelError | None = None  # the latest, even if a layer has hidden it
        self._http = http
        self._wire = chat if provider.api == "chat" else responses
        self._uses_phases = provider.is_openai  # other servers might reject the field

    @cached_property
    def _server(self) -> "Server":
        from .server import Server

        return Server(self.provider, self._http)

    async def __call__(self, request: Request) -> AsyncGenerator[Update, None]:
        deadline = Deadline(self.provider.timeout)
        try:
            events = await self._ask(request, deadline)
            async with aclosing(self._read(request, events, deadline)) as updates:
                async for update in updates:
                    yield update
        except ModelError as error:
            self.failure = error
            raise

    def _body(self, request: Request) -> Json:
        request = request.replace(messages=fitted(request.messages, self.provider.origin))
        request = options.capped(request)
        if self.provider.api == "chat":
            body = chat.body(request) | options.for_chat(request)
        else:
            body = responses.body(request, self._uses_phases) | options.for_responses(request)
        return {"model": self.provider.model, "stream": True, **body}

    async def _ask(self, request: Request, deadline: Deadline) -> Events:
        await self._server.sign_in()
        deadline.restart()
        return self._server.events(self._body(request), deadline)

    async def _read(
        self, request: Request, events: Events, deadline: Deadline
    ) -> AsyncGenerator[Update, None]:
        """Pass the text on as it comes, and then say how the reply ended."""
        draft, failure = Draft(), None
        try:
            async with aclosing(events):
                async for event in events:
                    size = draft.size
                    if error := event.get("error"):
                        draft.error = error
                    elif text := self._wire.read(event, draft):
                        draft.text_size += size_of(text)
                        yield Text(text)
                    if draft.size > size:  # a server that only looks busy gets no more time
                        deadline.restart()
                    if draft.error is not None or draft.is_too_long(request):
                        break
            self._finish(request, draft)
        except TimeoutError:
            failure = failures.silent(self.provider)
        except ConnectionError:
            failure = failures.broken_off((), "")
        except failures.TooLarge:
            failure = failures.too_large(self.provider)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            failure = failures.garbled(self.provider)  # not the JSON that we expect

        if draft.is_too_long(request):
            yield Stopped(why_too_long(request, draft))
            yield draft.usage if draft.usage and draft.endings else draft.estimate(request)
        elif failure := failure or self._failure_in(draft):
            # An error that comes before any of the reply is a rejection, which costs nothing.
            if draft.error is None or draft.size or draft.usage:
                yield draft.usage or draft.estimate(request)
            raise failure
        else:
            for update in draft.last_updates(request):
                yield update

    def _finish(self, request: Request, draft: Draft) -> None:
        self._wire.finish(draft, request)
        self._uses_phases |= draft.phase is not None
        for call in draft.calls:
            if call.extra:
                call.extra[ORIGIN] = self.provider.origin
        if is_filter(draft.error):
            draft.end("content_filter")
            draft.error = None

    def _failure_in(self, draft: Draft) -> ModelError | None:
        if draft.error is not None:
            return failures.rejected(self.provider, None, draft.error, {}, self._server.secret)
        if not draft.has_ended_well():
            return failures.broken_off(draft.endings, self._server.secret)
        return None


def why_too_long(request: Request, draft: Draft) -> str:
    if len(draft.calls) > MOST_CALLS:
        return f"the reply passed the limit of {MOST_CALLS} tool calls"
    return f"the reply passed the limit of {request.max_reply_tokens:,} tokens"
