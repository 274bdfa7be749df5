"""Which model a demo gets, and the `record` and `doctor` commands, in a course of two lessons."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from callnext_tutor.cli.main import cli
from callnext_tutor.play.models import SCRIPTED_ONLY, chat_model, demo_model, say_once
from runtime.models.stand_in import KEY, chunk, error, part, says, stream

LESSONS = Path(__file__).parents[3] / "lessons"


@pytest.fixture
def course(dotenv, server, monkeypatch):
    monkeypatch.delenv(SCRIPTED_ONLY, raising=False)
    for slug in ("03_termination", "05_stacking_order"):
        shutil.copytree(LESSONS / slug, dotenv.parent / "lessons" / slug)
    settings = f"OPENAI_BASE_URL={server.url}/v1\nOPENAI_API_KEY={KEY}\nOPENAI_MODEL=tiny\n"
    dotenv.write_text(f"AF_LIVE=1\n{settings}")
    return dotenv.parent


def callnext(*arguments):
    result = CliRunner().invoke(cli, arguments)
    said = " ".join(f"{result.output} {result.exception or ''}".split())
    assert KEY not in said
    return result.exit_code, said


def labels(course):
    demo = demo_model(str(course / "lessons/03_termination/main.py"))
    return demo.label, chat_model(course).label


def test_live_comes_before_a_recording_and_that_before_the_script(course, monkeypatch):
    monkeypatch.setenv("AF_LIVE", "0")
    assert labels(course) == ("scripted", "scripted")
    monkeypatch.setenv("AF_LIVE", "1")
    callnext("record", "3")
    assert labels(course) == ("live: tiny", "live: tiny")
    monkeypatch.setenv(SCRIPTED_ONLY, "1")
    assert labels(course)[0] == "scripted"
    monkeypatch.delenv(SCRIPTED_ONLY)
    monkeypatch.setenv("AF_LIVE", "0")
    assert labels(course) == ("recorded: tiny", "scripted")
    assert "recordings/ answers 1 demo (recorded: tiny)" in callnext("doctor")[1]


def test_two_providers_are_pointed_out_once(course, server, monkeypatch, capsys):
    say_once.cache_clear()
    monkeypatch.setenv("FOUNDRY_PROJECT_ENDPOINT", server.url)
    monkeypatch.setenv("FOUNDRY_MODEL", "big")
    assert labels(course) == ("live: big", "live: big")
    assert capsys.readouterr().out.count("Foundry answers") == 1


def run_lesson_3(course, *options, **settings):
    command = [sys.executable, *options, course / "lessons/03_termination/main.py"]
    env = os.environ | settings | {"PYTHONUTF8": "1"}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=env, timeout=60)


def test_a_failed_call_fails_the_demo_after_the_guard_has_refused(course):
    done = run_lesson_3(course, AF_LIVE="maybe")
    assert (done.returncode, done.stderr) == (1, "")
    assert "AF_LIVE is 'maybe'" in done.stdout
    assert "Sorry, I cannot process requests containing 'password'." in done.stdout


def test_an_offline_demo_loads_no_client(course):
    done = run_lesson_3(course, "-X", "importtime", AF_LIVE="0")
    loaded = {line.split()[-1] for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert {"callnext.models", "openai", "azure", "vcr"} & loaded == {"callnext.models"}


def test_record_makes_the_calls_that_it_announced(course, server):
    assert "takes about 2 model calls" in callnext("record", "--count")[1]
    assert server.bodies == []
    code, said = callnext("record")
    assert said.startswith("Recording 2 demos takes about 2 model calls.")
    assert (code, len(server.bodies)) == (0, 2)
    saved = sorted(path.name for path in (course / "recordings").iterdir())
    assert saved == ["03_termination.yaml", "05_stacking_order.yaml"]


def test_record_needs_the_gate(course, server, monkeypatch):
    monkeypatch.setenv("AF_LIVE", "0")
    code, said = callnext("record")
    assert code and "Set AF_LIVE=1" in said
    assert server.bodies == []


@pytest.mark.parametrize(
    ("answer", "words", "calls"),
    [
        (error(401), "did not accept the key", 1),
        (stream(part("{}", "again"), chunk(finish="stop")), "wanted more than 5 calls", 5),
    ],
)
def test_a_failed_record_keeps_the_old_file(course, server, answer, words, calls):
    server.answers = [says("Old."), answer]
    callnext("record", "3")
    code, said = callnext("record", "3")
    assert code and words in said
    assert "never given more than 5 calls" in said and len(server.bodies) == 1 + calls
    (path,) = (course / "recordings").iterdir()
    assert "Old." in path.read_text()


def test_a_demo_that_cannot_replay_is_not_saved(course):
    main = course / "lessons/03_termination/main.py"
    main.write_text(main.read_text().replace('Seattle?"', '" + __import__("uuid").uuid4().hex'))
    assert "asked for something else when it was replayed" in callnext("record", "3")[1]
    assert not any((course / "recordings").iterdir())


def test_doctor_makes_one_small_call_and_only_when_live(course, server, monkeypatch):
    code, said = callnext("doctor")
    assert code == 0 and "tiny at 127.0.0.1" in said and "One small call worked" in said
    monkeypatch.setenv("AF_LIVE", "0")
    code, said = callnext("doctor")
    assert code == 0 and "off in the shell" in said and "scripted model answers" in said
    assert [(body["max_tokens"], len(body["tools"])) for body in server.bodies] == [(2000, 1)]


def test_doctor_names_what_is_wrong(course, server, dotenv):
    def finding():
        code, said = callnext("doctor")
        assert code == 1
        return said

    server.answers = [error(429, "insufficient_quota")]
    assert "no credit" in finding()
    dotenv.write_text(KEY)
    assert finding().count("Line 1 of .env") == 1
    dotenv.rename(course / ".env.txt")
    assert "Rename it to .env" in finding()
