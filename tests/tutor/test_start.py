"""start.py, with the slow part (venv and pip) replaced."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from callnext_tutor.loading import load

ROOT = Path(__file__).parents[2]


@pytest.fixture
def start(tmp_path, monkeypatch):
    for name in ("start.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    module = load(tmp_path / "start.py")
    module.installs = []

    def create(folder, **options):
        Path(module.PYTHON).parent.mkdir(parents=True, exist_ok=True)
        Path(module.PYTHON).touch()

    monkeypatch.setattr(venv, "create", create)
    monkeypatch.setattr(subprocess, "run", lambda command, **_: module.installs.append(command))
    monkeypatch.setattr("os.execv", lambda *_: sys.exit("ran"))
    monkeypatch.setattr("subprocess.call", lambda *_: "ran")
    monkeypatch.setattr("os.environ", {})
    return module


def message(start):
    with pytest.raises(SystemExit) as ended:
        start.main()
    return ended.value.code


def test_set_up_happens_once_and_again_when_the_pins_change(start, tmp_path):
    assert (message(start), message(start), len(start.installs)) == ("ran", "ran", 1)
    (tmp_path / "constraints.txt").write_text("rich==1")
    assert (message(start), len(start.installs)) == ("ran", 2)


def test_an_interrupted_set_up_is_done_again(start, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", interrupt)
        assert "interrupted" in message(start)
    assert (message(start), len(start.installs)) == ("ran", 1)


def test_an_old_python_is_named(start, monkeypatch):
    monkeypatch.setattr(start, "sys", type("sys", (), {"version_info": (3, 9), "exit": sys.exit}))
    assert "this is Python 3.9" in message(start)


def test_a_python_without_venv_is_named(start, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert "apt install python3." in message(start)


def test_a_second_set_up_at_the_same_time_is_turned_away(start, tmp_path):
    with (tmp_path / ".venv.lock").open("wb") as lock:
        start.hold(lock.fileno())
        assert "Another command" in message(start)
    assert message(start) == "ran"


@pytest.mark.parametrize("kind", ["folder", "link", "link to ours", "broken link", "file"])
def test_a_venv_that_we_did_not_make_is_left_alone(start, tmp_path, kind):
    (theirs := tmp_path / (".venv" if kind == "folder" else "elsewhere")).mkdir()
    (kept := theirs / ("ready" if kind == "link to ours" else "pyvenv.cfg")).write_text("mine")
    if kind == "file":
        (tmp_path / ".venv").touch()
    elif kind != "folder":
        (tmp_path / ".venv").symlink_to("gone" if kind == "broken link" else theirs)
    assert start.choose_folder() == str(tmp_path / ".venv-callnext")
    assert list(theirs.iterdir()) == [kept] and kept.read_text() == "mine"
