"""What goes into a cassette, and how a request finds its answer there.

vcrpy keeps, matches and serialises the exchanges. Its patching is not used: that is process-wide,
and would also catch a tool's requests or a second model's.
"""

import json
import re
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import yaml
from vcr.cassette import Cassette  # type: ignore[import-untyped]
from vcr.request import Request as KeptRequest  # type: ignore[import-untyped]
from vcr.serialize import deserialize, serialize  # type: ignore[import-untyped]

from ..files import read_text
from .history import NO_REPLY
from .reply import Json
from .settings import Api

FORMAT_VERSION = 1
LARGEST_FILE = 10_000_000
NOWHERE = "http://recorded.invalid/v1"

# An allow-list of what a reply may bring into a recording. No header of the server's is on it.
KEPT = {"type", "choices", "delta", "item", "response", "status", "output", "usage"}
KEPT |= {"incomplete_details", "error", "code"}

# A request is not matched on what depends on the server: these, reasoning, signatures and labels.
NOT_ASKED = {"model", "stream_options", "include"}
SAID = {"type", "role", "content", "tool_calls", "tool_call_id", "id", "function"}
SAID |= {"call_id", "name", "arguments", "output"}
RAISED = re.compile(r'"\w*(Error|Exception): ')


class Tape:
    def __init__(self, model: str, api: Api) -> None:
        self.model, self.api = model, api
        # By default vcrpy ignores the body, and would give any prompt the first prompt's answer.
        self.cassette = Cassette("", match_on=[same_body], allow_playback_repeats=True)

    @classmethod
    def load(cls, path: Path) -> "Tape":
        try:
            requests, responses, about = deserialize(read_text(path, LARGEST_FILE), YAML)
            tape = cls(str(about["model"]), about["api"])
            for request, response in zip(requests, responses, strict=True):
                events_in(response)  # so that damage shows now, and not as a provider's fault
                tape.cassette.append(question(json.loads(request.body)), response)
            version = about["format"]
            if tape.api not in ("chat", "responses"):
                raise ValueError
        except OSError as error:
            raise ValueError(f"{path.name} cannot be opened: {error.strerror}.") from None
        except (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError):
            limit = f"{LARGEST_FILE / 1e6:g} MB"
            problem = f"{path.name} is not a recording, is damaged, or is over {limit}."
            raise ValueError(f"{problem}\nDelete it, or record it again.") from None
        if version != FORMAT_VERSION:
            raise ValueError(f"{path.name} is in another format. Update callnext, or delete it.")
        return tape

    def dump(self) -> str:
        about = {"format": FORMAT_VERSION, "model": self.model, "api": self.api}
        kept = {"requests": self.cassette.requests, "responses": self.cassette.responses}
        return str(serialize({**kept, "metadata": about}, YAML))

    def has(self, body: Json) -> bool:
        return question(body) in self.cassette

    def play(self, body: Json) -> list[str]:
        return events_in(self.cassette.play_response(question(body)))

    def add(self, body: Json, events: list[str]) -> None:
        answer = {
            "status": {"code": 200, "message": ""},
            "headers": {"content-type": ["text/event-stream"]},
            "body": {"string": "".join(f"data: {event}\n\n" for event in events)},
        }
        self.cassette.append(question(body), answer)


def same_body(asked: Any, kept: Any) -> bool:
    """A recording may hold the text of a tool's exception, which is no longer sent."""
    if asked.body == kept.body or not RAISED.search(kept.body.decode()):
        return bool(asked.body == kept.body)
    now, then = json.loads(asked.body), json.loads(kept.body)
    for key in now.keys() & then.keys() & {"messages", "input"}:
        for new, old in zip(now[key], then[key], strict=False):
            field = "content" if old.get("role") == "tool" else "output"
            if RAISED.match(f'"{old.get(field)}') and field in new:
                old[field] = new[field]
    return bool(now == then)


def question(body: Json) -> Any:
    """The question alone: no address, no header, and nothing that depends on the server."""
    # Through UTF-8, as on the wire, where a character that it cannot hold becomes "?".
    sent = json.loads(json.dumps(body, ensure_ascii=False).encode(errors="replace"))
    asked = {key: sent[key] for key in sorted(sent.keys() - NOT_ASKED)}
    for key in asked.keys() & {"messages", "input"}:
        asked[key] = [said(entry) for entry in asked[key] if has_words(entry)]
    return KeptRequest("POST", NOWHERE, json.dumps(asked, indent=1), {})


def has_words(entry: Json) -> bool:
    no_reply = entry.get("role") == "assistant" and entry["content"] in ("", NO_REPLY.text)
    return not no_reply and entry.get("type") != "reasoning"


def said(entry: Json) -> Json:
    return {
        key: list(map(said, value)) if key == "tool_calls" else value
        for key, value in entry.items()
        if key in SAID
    }


def events_in(answer: Json) -> list[str]:
    """Each event as JSON text. An answer that came whole is one event."""
    text = answer["body"]["string"]
    text = text.decode() if isinstance(text, bytes) else text
    if answer["headers"]["content-type"][0] == "application/json":
        return [text]
    return re.findall(r"(?m)^data:(.*)", text)


def allowed(event: Json) -> Json:
    return {
        key: allowed(value) if key in ("response", "error") and isinstance(value, dict) else value
        for key, value in event.items()
        if key in KEPT
    }


class Dumper(yaml.SafeDumper):
    """Writes bodies line by line, so that a recording can be read before it is shared."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


YAML = SimpleNamespace(
    serialize=lambda data: yaml.dump(data, Dumper=Dumper), deserialize=yaml.safe_load
)
