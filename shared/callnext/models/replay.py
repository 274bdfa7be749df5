"""Record a real model once, and replay it with no key. The files are vcrpy cassettes."""

import asyncio
import json
import re
from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ..errors import ModelError
from ..request import Request
from .deadline import Deadline
from .live import Events, LiveModel, Unusable
from .settings import Provider

if TYPE_CHECKING:
    from .tape import Tape

SHORTEST_SECRET = 12  # a shorter key is a placeholder such as "ollama", which a reply may use


class Player(LiveModel):
    """Reads a tape's events with the same code that reads a server's."""

    def __init__(self, provider: Provider, tape: "Tape", if_missing: str) -> None:
        super().__init__(provider)
        self.label = f"recorded: {tape.model}"
        self._tape, self._if_missing = tape, if_missing

    async def _ask(self, request: Request, deadline: Deadline) -> Events:
        if not self._tape.has(body := self._body(request)):
            raise ModelError(self._if_missing)
        return played(self._tape.play(body))


class Recorder(LiveModel):
    """Fetches the whole of a reply that the tape lacks, and then answers from the tape."""

    def __init__(self, live: LiveModel, tape: "Tape") -> None:
        super().__init__(live.provider, live._http)
        self._tape = tape
        self.secrets: set[str] = set()

    async def _ask(self, request: Request, deadline: Deadline) -> Events:
        if not self._tape.has(body := self._body(request)):
            heard: list[str] = []
            events = await super()._ask(request, deadline)
            self.secrets.add(self._server.secret)
            async for _ in self._read(request, copied(events, heard), deadline):
                pass
            self._tape.add(body, heard)
        return played(self._tape.play(body))


async def played(events: list[str]) -> Events:
    for at, event in enumerate(events, 1):
        yield json.loads(event)
        if at % 1000 == 0:
            await asyncio.sleep(0)  # a replay never waits, so other tasks need a turn


async def copied(events: Events, heard: list[str]) -> Events:
    from .tape import LARGEST_FILE, allowed

    size = 0
    async with aclosing(events):
        async for event in events:
            heard.append(json.dumps(allowed(event)))
            if (size := size + len(heard[-1])) > LARGEST_FILE:
                raise ModelError(
                    f"The reply is over {LARGEST_FILE / 1e6:g} MB, too long to record."
                )
            yield event


def recorded_model(path: Path, *, advice: str = "Record it again.") -> LiveModel | Unusable:
    """Replays `path`. A request that is not in it is sent nowhere, and fails with `advice`."""
    from .tape import NOWHERE, Tape

    try:
        tape = Tape.load(path)
    except ValueError as error:
        return Unusable("recorded: unreadable", str(error))
    if_missing = f"This request is not in the recording {path.name}.\n{advice}"
    return Player(Provider(NOWHERE, tape.model, None, tape.api), tape, if_missing)


@contextmanager
def recording(path: Path, live: LiveModel | Unusable) -> Iterator[LiveModel]:
    """Gives a copy of `live` that records. `path` is replaced only if nothing fails."""
    from .tape import Tape

    if isinstance(live, Unusable):
        raise ModelError(live.problem)
    tape = Tape(public_name(live.provider), live.provider.api)
    yield (model := Recorder(live, tape))

    if model.failure is not None:
        raise model.failure
    text = tape.dump()
    if any(len(secret) >= SHORTEST_SECRET and secret in text for secret in model.secrets):
        raise ModelError("A prompt or a reply holds the key, so the recording was not saved.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    try:
        partial.write_text(text, encoding="utf-8", newline="\n")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def public_name(provider: Provider) -> str:
    """The model's name, less any folder, organisation, account or project that it mentions."""
    name = re.split(r"[/\\]", provider.model)[-1]
    name = re.sub(r"^ft:([^:]+):.*", r"\1", name)
    if project := re.search(r"/projects/([^/]+)", provider.base_url):
        account = str(urlsplit(provider.base_url).hostname).partition(".")[0]
        name = re.sub(f"(?i){re.escape(project[1])}|{re.escape(account)}", "*", name)
    return name
