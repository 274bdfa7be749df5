"""Foundry, with a fake `az` and a loopback server."""

import asyncio
import json
import time

import pytest

from callnext import Agent, ModelError
from callnext.models import AZ_LOGIN, Provider, live_model
from runtime.models.stand_in import error, install_az, says

TOKEN = "marker-token-0123456789"


@pytest.fixture
def agent(server, dotenv, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    endpoint = f"{server.url}/api/projects/travel"
    dotenv.write_text(f"AF_LIVE=1\nFOUNDRY_PROJECT_ENDPOINT={endpoint}\nFOUNDRY_MODEL=big")
    server.answers = [says("Hello.", "responses")]
    return Agent(live_model())


def sign_in(folder, seconds=3600):
    token = {"accessToken": TOKEN, "expires_on": int(time.time()) + seconds}
    return install_az(folder, json.dumps(token))


def test_one_token_serves_overlapping_calls_in_several_event_loops(agent, server, tmp_path):
    async def three():
        return [each.text for each in await asyncio.gather(*map(agent.run, "abc"))]

    log = sign_in(tmp_path)
    assert asyncio.run(three()) + asyncio.run(three()) == ["Hello."] * 6
    (use,) = log.read_text().splitlines()
    assert use == "account get-access-token --output json --resource https://ai.azure.com"
    path, headers, _ = server.seen[-1]
    assert path == "/api/projects/travel/openai/v1/responses"
    assert headers["Authorization"] == f"Bearer {TOKEN}"
    assert (server.bodies[-1]["model"], server.bodies[-1]["store"]) == ("big", False)


async def test_az_is_run_only_when_it_is_asked_for_by_name(agent, server, tmp_path):
    log = sign_in(tmp_path)
    await Agent(server.model(key=None)).run("Hi")
    assert "Authorization" not in server.seen[0][1] and not log.exists()
    await Agent(server.model(key=AZ_LOGIN)).run("Hi")
    assert server.seen[1][1]["Authorization"] == f"Bearer {TOKEN}"
    with pytest.raises(ValueError, match="https://"):
        Provider("http://example.invalid/v1", "big", AZ_LOGIN)


async def test_an_expired_token_is_renewed(agent, tmp_path):
    log = sign_in(tmp_path, seconds=-1)
    await agent.run("Hi")
    await agent.run("Hi")
    assert len(log.read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("az", "words"),
    [
        (None, "was not found. Install it"),
        ({"complains": "ERROR: Please run 'az login' to setup account."}, "not signed in"),
        ({"prints": f"{TOKEN} is not JSON"}, "gave no token"),
    ],
)
async def test_trouble_with_az_is_one_line(agent, server, tmp_path, caplog, az, words):
    if az:
        install_az(tmp_path, **az)
    with pytest.raises(ModelError, match=words) as caught:
        await agent.run("Hi")
    assert TOKEN not in str(caught.value)
    assert (server.bodies, caplog.messages) == ([], [])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (error(401, "PermissionDenied"), "the Foundry User role"),
        (error(403, message="Public access is disabled."), "It said: Public access is disabled."),
        (error(404, "DeploymentNotFound"), "Correct FOUNDRY_MODEL"),
        (error(400, message=f"Bad token {TOKEN}"), r"Bad token \[key\]"),
    ],
)
async def test_a_failure_names_foundrys_settings(agent, server, tmp_path, answer, words):
    sign_in(tmp_path)
    server.answers = [answer]
    with pytest.raises(ModelError, match=words):
        await agent.run("Hi")
