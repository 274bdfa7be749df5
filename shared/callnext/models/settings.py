"""Which provider to call, read from the environment and `.env`. No message here quotes a key."""

import hashlib
import io
import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Literal, get_args
from urllib.parse import urlsplit

from ..files import read_text

FOUNDRY = ("FOUNDRY_PROJECT_ENDPOINT", "FOUNDRY_MODEL")
OPENAI = ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_MODEL")
NAMES = ("AF_LIVE", *FOUNDRY, *OPENAI, "CALLNEXT_TIMEOUT")
ON, OFF = ("1", "true", "yes", "on"), ("", "0", "false", "no", "off")
OPENAI_URL = "https://api.openai.com/v1"
DEFAULT_MODEL = "gpt-6-luna"

Api = Literal["auto", "chat", "responses"]


class SignIn(Enum):
    AZ_LOGIN = "az login"


AZ_LOGIN = SignIn.AZ_LOGIN


@dataclass(frozen=True)
class Provider:
    """A server and a model on it.

    `key` is the API key, None for a server that needs none, or AZ_LOGIN for Microsoft Foundry.
    An `api` of "auto" becomes "responses" for OpenAI and Foundry, and "chat" for other servers.
    """

    base_url: str = field(repr=False)  # it can hold a password
    model: str
    key: str | SignIn | None = field(repr=False)
    api: Api = "auto"
    timeout: float = 120.0  # seconds in which the reply does not grow
    from_settings: bool = field(default=False, repr=False, compare=False)  # to word our advice

    def __post_init__(self) -> None:
        if self.api not in get_args(Api):
            raise ValueError(f'api must be "auto", "chat" or "responses", not {self.api!r}.')
        name = "FOUNDRY_PROJECT_ENDPOINT" if self.from_settings else "With AZ_LOGIN, base_url"
        if self.is_foundry and not (self.base_url.startswith("https://") or self.is_local):
            raise ValueError(f"{name} must start with https://.")
        if self.api == "auto":
            api = "responses" if self.is_openai or self.is_foundry else "chat"
            object.__setattr__(self, "api", api)  # how a frozen dataclass sets its own field

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc.rpartition("@")[2]

    @property
    def is_foundry(self) -> bool:
        return self.key is AZ_LOGIN

    @property
    def is_openai(self) -> bool:
        """OpenAI's own address, or that of one of its regions."""
        return f".{urlsplit(self.base_url).hostname}".endswith(".api.openai.com")

    @property
    def is_local(self) -> bool:
        name = urlsplit(self.base_url).hostname or ""
        try:
            ip = ipaddress.ip_address(name)
        except ValueError:
            return name == "localhost"
        return ip.is_loopback or ip.is_unspecified

    @property
    def origin(self) -> str:
        """A name for this model on this server. It is a hash, because it is saved in sessions."""
        return hashlib.sha256(f"{self.host} {self.model} {self.api}".encode()).hexdigest()[:12]


def read_settings(folder: Path) -> dict[str, str]:
    """The settings that are not empty. The environment wins over the folder's `.env`."""
    shell = {name: os.environ[name].strip() for name in NAMES if name in os.environ}
    if shell.get("AF_LIVE", "1").lower() in OFF:
        return {}  # so that nothing in `.env` can trouble an offline run
    saved = read_dotenv(folder / ".env")
    settings = saved | shell | {"OPENAI_API_KEY": key_for_the_address(shell, saved)}
    return {name: value for name, value in settings.items() if value}


def key_for_the_address(shell: Mapping[str, str], saved: Mapping[str, str]) -> str:
    """A key is meant for the address that is set beside it. With none there, it is OpenAI's."""

    def address_in(place: Mapping[str, str]) -> str:
        return (place.get("OPENAI_BASE_URL") or OPENAI_URL).rstrip("/")

    file_has_the_address = "OPENAI_BASE_URL" in saved and "OPENAI_BASE_URL" not in shell
    places = (saved, shell) if file_has_the_address else (shell, saved)
    for place in places:
        if "OPENAI_API_KEY" in place and address_in(place) == address_in(places[0]):
            return place["OPENAI_API_KEY"]
    return ""


def read_dotenv(path: Path) -> dict[str, str]:
    """Our settings in one file. A line that cannot be read is an error: it may be the address."""
    if os.environ.get("PYTHON_DOTENV_DISABLED", "").lower() in ON or not path.is_file():
        return {}
    from dotenv import dotenv_values
    from dotenv.parser import parse_stream

    try:
        text = read_text(path)
    except OSError as error:
        raise ValueError(f".env cannot be opened: {error.strerror}.") from None
    for key, value, (source, line), broken in parse_stream(io.StringIO(text)):
        if broken or (key and (value is None or not re.fullmatch(r"[\w.-]+", key))):
            line += source.count("\n") - source.lstrip().count("\n")  # blank lines before it
            raise ValueError(f"Line {line} of .env is not NAME=value. Correct it or delete it.")
    pairs = dotenv_values(stream=io.StringIO(text)).items()
    values = {name.upper(): (value or "").strip() for name, value in pairs}
    return {name: values[name] for name in NAMES if values.get(name)}


def is_live(settings: Mapping[str, str]) -> bool:
    """Whether AF_LIVE is on. ValueError if it is neither on nor off."""
    value = settings.get("AF_LIVE", "")
    if value.lower() not in ON + OFF:
        shown = repr(value[:8]) + "..." * (len(value) > 8)  # the rest of the line may be a key
        raise ValueError(f"AF_LIVE is {shown}, which is neither on nor off. Set it to 1 or 0.")
    return value.lower() in ON


def provider_from(settings: Mapping[str, str]) -> Provider:
    """The provider that the settings name. ValueError gives the cause and the fix."""
    if not is_live(settings):
        raise ValueError("Live calls are off. Set AF_LIVE=1 to allow them.")
    timeout = settings.get("CALLNEXT_TIMEOUT", str(Provider.timeout))
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", timeout) or not float(timeout):
        raise ValueError("CALLNEXT_TIMEOUT is not a number of seconds above 0. Try 120.")

    if any(name in settings for name in FOUNDRY):
        if missing := [name for name in FOUNDRY if name not in settings]:
            raise ValueError(f"Foundry also needs {missing[0]}. Set it too.")
        url = address(settings, "FOUNDRY_PROJECT_ENDPOINT").removesuffix("/openai/v1")
        model = model_name(settings, "FOUNDRY_MODEL")
        return Provider(
            f"{url}/openai/v1", model, AZ_LOGIN, "auto", float(timeout), from_settings=True
        )

    if "OPENAI_API_KEY" not in settings:
        if "OPENAI_BASE_URL" in settings:
            raise ValueError(
                "OPENAI_API_KEY is not set in the same place as OPENAI_BASE_URL.\n"
                "Set them together. If the server has no key, use any word."
            )
        raise ValueError(
            "AF_LIVE is on, but no provider is set.\n"
            "Set OPENAI_API_KEY, or FOUNDRY_PROJECT_ENDPOINT and FOUNDRY_MODEL."
        )
    if not re.fullmatch(r"[!-~]+", key := settings["OPENAI_API_KEY"]):
        raise ValueError("OPENAI_API_KEY holds a space or an odd character. Paste it again, alone.")
    settings = {"OPENAI_BASE_URL": OPENAI_URL, "OPENAI_MODEL": DEFAULT_MODEL, **settings}
    url = address(settings, "OPENAI_BASE_URL").removesuffix("/chat/completions")
    model = model_name(settings, "OPENAI_MODEL")
    return Provider(url, model, key, "auto", float(timeout), from_settings=True)


def overlap(settings: Mapping[str, str]) -> str:
    """What to tell someone who has set up both providers, or "" if they have not."""
    if not settings.keys() >= {*FOUNDRY, "OPENAI_API_KEY"}:
        return ""
    return (
        "Foundry and OPENAI_API_KEY are both set, so Foundry answers.\n"
        "To use the key instead, remove FOUNDRY_PROJECT_ENDPOINT and FOUNDRY_MODEL."
    )


def address(settings: Mapping[str, str], name: str) -> str:
    url = settings[name].rstrip("/")
    try:
        parts = urlsplit(url)
        if re.fullmatch(r"https?://[!-~]+", url) and parts.hostname and parts.port != 0:
            return url
    except ValueError:  # a port that is not a number
        pass
    raise ValueError(f"{name} is not a web address. Write it in full, from http:// or https://.")


def model_name(settings: Mapping[str, str], name: str) -> str:
    """The name goes on the screen and into recordings, so it must not be a misplaced key."""
    model = settings[name]
    if model.startswith("sk-") or "=" in model or not model.isprintable():
        raise ValueError(f"{name} does not look like a model's name. Put nothing else on its line.")
    return model
