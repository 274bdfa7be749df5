"""The manual's adapter snippets run as they are shown."""

import runpy

import pytest
from loopback import serve

from callnext.models import ScriptedModel
from kit import ROOT


@pytest.mark.parametrize("name", ["agent_framework", "langchain", "openai_agents"])
def test_an_adapters_snippet_is_a_whole_program(name, monkeypatch, capsys):
    with serve(ScriptedModel("It was kim@example.org today.")) as provider:
        monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        runpy.run_path(str(ROOT / f"docs/recipes/adapt_{name}.py"))
    assert capsys.readouterr().out == "It was [EMAIL] today.\n"
