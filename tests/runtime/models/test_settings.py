"""From `.env` and the environment to a provider, or to a message."""

import inspect
from typing import get_args

import pytest

from callnext import Agent, ModelError
from callnext.middleware import block_words
from callnext.models import AZ_LOGIN, Provider, live_model
from callnext.models.settings import DEFAULT_MODEL, OPENAI_URL, overlap, read_settings
from runtime.models.stand_in import KEY

URL = "http://127.0.0.1:9/v1"
LOCAL = f"AF_LIVE=1\nOPENAI_BASE_URL={URL}\nOPENAI_API_KEY={KEY}\nOPENAI_MODEL=tiny\n"
FOUNDRY = "AF_LIVE=1\nFOUNDRY_PROJECT_ENDPOINT=http://127.0.0.1:9/p/\nFOUNDRY_MODEL=big\n"


@pytest.mark.parametrize(
    "data",
    [
        LOCAL.encode(),
        LOCAL.encode("utf-8-sig"),
        LOCAL.replace("\n", "\r\n").encode("utf-16"),
        f"# Clé de l'école\n{LOCAL}".encode("cp1252"),
        f"# 鍵\n{LOCAL}".encode(),
        LOCAL.replace("=", " = ").replace("\n", " \xa0\n\n  ").encode(),
        LOCAL.replace("=", '=" ').replace("\n", ' " # note\n').encode(),
        LOCAL.replace("OPENAI", "export openai").replace("=1", "=True").encode(),
        LOCAL.replace("/v1", "/v1/chat/completions/").encode(),
    ],
)
def test_dotenv_loads_however_it_was_saved(dotenv, data):
    dotenv.write_bytes(data)
    assert live_model().provider == Provider(URL, "tiny", KEY)
    assert live_model().label == "live: tiny"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (LOCAL.replace("AF_LIVE=1", ""), "Set AF_LIVE=1"),
        (LOCAL.replace("=1", "="), "Set AF_LIVE=1"),
        (LOCAL.replace("=1", "=0"), "Set AF_LIVE=1"),
        (LOCAL.replace("=1", "=maybe"), "AF_LIVE is 'maybe', which is neither on nor off"),
        (LOCAL.replace("\n", " "), "neither on nor off"),
        ("AF_LIVE=1", "no provider is set"),
        (LOCAL.replace(KEY, ""), "OPENAI_API_KEY is not set"),
        (LOCAL.replace(KEY, f"“{KEY}”"), "odd character"),
        (LOCAL.replace("tiny", KEY), "OPENAI_MODEL does not look like"),
        (LOCAL.replace("http://", ""), "OPENAI_BASE_URL is not a web address"),
        (LOCAL.replace(":9", ":port"), "OPENAI_BASE_URL is not a web address"),
        (LOCAL.replace("OPENAI_BASE_URL=", "\n\nOPENAI_BASE_URL: "), "Line 4 of .env"),
        (LOCAL.replace("OPENAI_BASE_URL", "$env:OPENAI_BASE_URL"), "Line 2 of .env"),
        (LOCAL + KEY, "Line 5 of .env"),
        (LOCAL + "CALLNEXT_TIMEOUT=0", "CALLNEXT_TIMEOUT"),
        (LOCAL + "FOUNDRY_MODEL=big", "Foundry also needs FOUNDRY_PROJECT_ENDPOINT"),
        (FOUNDRY.replace("127.0.0.1", "example.invalid"), "must start with https://"),
        pytest.param(LOCAL + "#" * 10**6, "larger than the limit", id="huge"),
    ],
)
async def test_bad_settings_are_named_on_the_first_call_and_guards_still_work(dotenv, text, words):
    dotenv.write_text(text, encoding="utf-8")
    agent = Agent(live_model(), middleware=[block_words(["password"])])
    assert (await agent.run("What is my password?")).refused
    with pytest.raises(ModelError) as caught:
        await agent.run("Hi")
    assert words in str(caught.value)
    assert KEY not in f"{caught.value} {agent.model.label}"
    assert not caught.value.transient


def test_the_environment_wins_over_the_file(dotenv, monkeypatch):
    dotenv.write_text(LOCAL)
    monkeypatch.setenv("OPENAI_MODEL", " other ")
    assert live_model().label == "live: other"
    dotenv.write_text(LOCAL + "a line that cannot be read")
    monkeypatch.setenv("AF_LIVE", "")
    assert read_settings(dotenv.parent) == {}


def test_a_key_in_the_shell_is_not_sent_to_a_server_that_has_its_own(dotenv, monkeypatch):
    dotenv.write_text(LOCAL)
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-server")
    assert live_model().provider.key == KEY
    assert KEY not in repr(live_model().provider)


def test_only_the_given_folder_is_read_and_only_when_allowed(dotenv, monkeypatch):
    dotenv.write_text(LOCAL)
    (child := dotenv.parent / "child").mkdir()
    assert read_settings(child) == {}
    monkeypatch.setenv("PYTHON_DOTENV_DISABLED", "1")
    assert read_settings(dotenv.parent) == {}


def test_a_key_alone_means_openai(dotenv):
    dotenv.write_text(f"AF_LIVE=1\nOPENAI_API_KEY={KEY}")
    assert live_model().provider == Provider(OPENAI_URL, DEFAULT_MODEL, KEY, "responses")


def test_openai_has_not_announced_the_end_of_the_default_model():
    """The `openai` package lists such models in a note under its list of all models."""
    from openai.types.shared import chat_model

    _, heading, ending = inspect.getsource(chat_model).partition("Deprecated values:")
    assert heading and '"gpt-4o-mini"' in ending, "The list has moved. Update this test."
    assert DEFAULT_MODEL in get_args(chat_model.ChatModel)
    assert f'"{DEFAULT_MODEL}"' not in ending, "Choose another DEFAULT_MODEL."


@pytest.mark.parametrize(
    ("url", "api", "is_local"),
    [
        ("https://eu.api.openai.com/v1", "responses", False),
        ("https://api.openai.com.example.invalid/v1", "chat", False),
        ("http://localhost:9/v1", "chat", True),
        ("http://127.0.0.2:9/v1", "chat", True),
        ("http://[::1]:9/v1", "chat", True),
    ],
)
def test_what_an_address_says_about_its_server(url, api, is_local):
    provider = Provider(url, "tiny", KEY)
    assert (provider.api, provider.is_local) == (api, is_local)


@pytest.mark.parametrize(
    ("in_file", "in_shell", "key"),
    [
        ({"BASE_URL": URL, "API_KEY": ""}, {"API_KEY": "shell"}, None),
        ({"BASE_URL": URL}, {"API_KEY": "shell"}, None),
        ({"API_KEY": "file"}, {"BASE_URL": URL}, None),
        ({"BASE_URL": URL, "API_KEY": "file"}, {"BASE_URL": ""}, None),
        ({"BASE_URL": URL, "API_KEY": "file"}, {"BASE_URL": "http://127.0.0.1:8/v1"}, None),
        ({"BASE_URL": URL, "API_KEY": "file"}, {"BASE_URL": f"{URL}/"}, "file"),
        ({"BASE_URL": URL, "API_KEY": "${OPENAI_API_KEY}"}, {"API_KEY": "shell"}, "shell"),
        ({"BASE_URL": OPENAI_URL}, {"API_KEY": "shell"}, "shell"),
        ({"API_KEY": "file"}, {"API_KEY": "shell"}, "shell"),
        ({"API_KEY": "file"}, {"BASE_URL": URL, "API_KEY": "shell"}, "shell"),
    ],
)
def test_a_key_goes_only_to_the_address_beside_it(dotenv, monkeypatch, in_file, in_shell, key):
    dotenv.write_text("".join(f"OPENAI_{name}={value}\n" for name, value in in_file.items()))
    for name, value in in_shell.items():
        monkeypatch.setenv(f"OPENAI_{name}", value)
    assert read_settings(dotenv.parent).get("OPENAI_API_KEY") == key


def test_with_two_providers_foundry_answers_and_there_is_a_note(dotenv):
    dotenv.write_text(FOUNDRY)
    assert not overlap(read_settings(dotenv.parent))
    dotenv.write_text(LOCAL + FOUNDRY)
    expected = Provider("http://127.0.0.1:9/p/openai/v1", "big", AZ_LOGIN, "responses")
    assert live_model().provider == expected
    assert "Foundry answers" in overlap(read_settings(dotenv.parent))
