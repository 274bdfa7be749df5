"""A credential goes only to the server that it was meant for."""

import httpx2
import pytest

from callnext import Agent, ModelError
from callnext.models import LiveModel, Provider
from callnext.models.settings import OPENAI_URL
from runtime.models.stand_in import KEY, Answer, StandIn, says


@pytest.fixture
def other():
    yield (server := StandIn())
    server.stop()


@pytest.fixture
def openai_account(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", f"ambient-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: ambient\nX-Key: ambient")


@pytest.mark.parametrize("key", [KEY, None])
async def test_another_server_gets_nothing_from_the_environment(server, openai_account, key):
    await Agent(server.model(key=key)).run("Hi")
    assert "ambient" not in str(server.seen[0][1])


async def test_openai_gets_its_organisation_and_project_on_the_responses_api(openai_account):
    def answer(request):
        seen.append(request)
        return httpx2.Response(200, content=says("Hi", "responses").body)

    def offline():
        return httpx2.AsyncClient(transport=httpx2.MockTransport(answer))

    seen = []
    await Agent(LiveModel(Provider(OPENAI_URL, "tiny", KEY), offline)).run("Hi")
    assert seen[0].url == f"{OPENAI_URL}/responses"
    sent = [seen[0].headers[name] for name in ("OpenAI-Organization", "OpenAI-Project")]
    assert sent == ["ambient-ORG_ID", "ambient-PROJECT_ID"]


async def test_a_redirect_is_followed_only_on_the_same_server(server, other):
    model = server.model(Answer("", 307, {"Location": "/v2/chat"}), says("Moved."))
    assert (await Agent(model).run("Hi")).text == "Moved."
    for location in (other.url, "/again", "http://127.0.0.1:port"):
        with pytest.raises(ModelError, match="redirects"):
            await Agent(server.model(Answer("", 307, {"Location": location}))).run("Hi")
    assert other.seen == []


async def test_a_local_model_is_not_called_through_a_proxy(server, other, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, other.url)
    await Agent(server.model()).run("Hi")
    assert (len(server.seen), other.seen) == (1, [])


@pytest.mark.parametrize("key", [f"{KEY}\n", f"“{KEY}”"])
async def test_a_key_that_cannot_be_sent_is_not_quoted(server, key):
    with pytest.raises(ModelError, match="Correct the Provider's key") as caught:
        await Agent(server.model(key=key)).run("Hi")
    assert KEY not in f"{caught.value} {caught.value.__context__}"
