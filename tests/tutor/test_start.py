"""start.py. The environment is real, and a stand-in for pip unpacks our wheel into it."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from callnext_tutor.course.errors import TutorError
from callnext_tutor.course.loading import load
from callnext_tutor.hosts import extras

ROOT = Path(__file__).parents[2]


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "José Á").mkdir()
    for name in ("start.py", "Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture
def installs(monkeypatch):
    commands = []

    def run_installer(command, folder):
        if command[-1].endswith(".whl"):
            commands.append(command)
            with zipfile.ZipFile(command[-1]) as wheel:
                wheel.extractall(packages(Path(command[0]).parents[1]))

    monkeypatch.setattr(extras, "run_installer", run_installer)
    monkeypatch.setattr("os.execv", lambda *_: sys.exit("ran"))
    monkeypatch.setattr("subprocess.call", lambda *_: "ran")
    monkeypatch.setattr("os.environ", dict(os.environ))
    monkeypatch.setattr("sys.path", list(sys.path))
    return commands


def packages(venv):
    return next(venv.glob("**/site-packages"))


def start(folder, **replaced):
    """Run it, and give what it ends with."""
    with pytest.raises(SystemExit) as ended:
        module = load(folder / "start.py")
        vars(module).update(replaced)
        module.main()
    return ended.value.code


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_set_up_happens_once_and_again_when_the_pins_change(folder, installs):
    assert (start(folder), start(folder), len(installs)) == ("ran", "ran", 1)
    (folder / "constraints.txt").write_text("rich==1")
    assert (start(folder), len(installs)) == ("ran", 2)


@pytest.mark.parametrize(
    ("error", "says"), [(KeyboardInterrupt(), "interrupted"), (TutorError("No."), "No. The same")]
)
def test_an_unfinished_set_up_is_done_again(folder, installs, monkeypatch, error, says):
    def fail(*_):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(extras, "run_installer", fail)
        assert says in start(folder)
    assert (start(folder), len(installs)) == ("ran", 1)
    assert not (folder / ".venv-callnext").exists()


@pytest.mark.parametrize("kind", ["folder", "link", "link to ours", "broken link", "file"])
def test_a_venv_that_we_did_not_make_is_left_alone(folder, installs, kind):
    (theirs := folder / (".venv" if kind == "folder" else "elsewhere")).mkdir()
    (theirs / ("ready" if kind == "link to ours" else "pyvenv.cfg")).write_text("mine")
    if kind == "file":
        (folder / ".venv").touch()
    elif kind != "folder":
        (folder / ".venv").symlink_to("gone" if kind == "broken link" else theirs)
    before = contents(theirs)
    assert (start(folder), start(folder), len(installs)) == ("ran", "ran", 1)
    assert ".venv-callnext" in installs[0][0] and contents(theirs) == before


def test_with_both_names_taken_nothing_is_made(folder, installs):
    (folder / ".venv").mkdir()
    (folder / ".venv-callnext").mkdir()
    assert "Rename one" in start(folder) and not installs


def test_make_does_not_run_the_learners_python(folder):
    (theirs := folder / ".venv/bin/python").parent.mkdir(parents=True)
    theirs.touch()
    command = ["make", "--dry-run", "list"]
    env = {"PATH": os.environ["PATH"]}
    assert b'"python3"' in subprocess.check_output(command, cwd=folder, env=env)


def test_set_up_mends_in_place(folder, installs):
    start(folder)
    site = packages(folder / ".venv")
    for name in ("langchain-1.0", "mine-1.0", "half_written-1.0"):
        (site / f"{name}.dist-info").mkdir()
    kept = [site / "langchain-1.0.dist-info/RECORD", site / "mine-1.0.dist-info/RECORD"]
    for path in (*kept, site / "_callnext.pth"):
        path.touch()
    (folder / ".venv/ready").write_text("1")
    assert start(folder) == "ran" and all(path.exists() for path in kept)
    assert "langchain" in installs[1] and "mine" not in installs[1]
    assert not [*site.glob("half_written*"), *site.glob("*.pth")]


def test_the_running_python_is_not_replaced(folder, installs, monkeypatch):
    start(folder)
    python = Path(installs[0][0])
    python.unlink()
    python.write_text("running")
    monkeypatch.setattr("sys.executable", str(python))
    monkeypatch.setattr("venv.EnvBuilder.setup_python", lambda *_: pytest.fail("It is locked."))
    (folder / "constraints.txt").write_text("rich==1")
    assert (start(folder), len(installs), python.read_text()) == ("ran", 2, "running")


def test_an_environment_whose_python_has_gone_recovers(folder, installs):
    start(folder)
    for link in (folder / ".venv/bin").glob("python*"):
        link.unlink()
        link.symlink_to("/gone/python3")
    assert (start(folder), start(folder), len(installs)) == ("ran", "ran", 2)
    assert Path(installs[1][0]).exists()


def test_on_windows_the_real_python_is_looked_for(folder, installs):
    start(folder)
    (folder / ".venv/pyvenv.cfg").write_text(f"home = {folder}\r\nversion = 3\r\n", "utf-8")
    module = load(folder / "start.py")
    module.WINDOWS = True
    assert not module.is_ready()
    (folder / "python.exe").touch()
    assert module.is_ready()


def test_the_code_is_found_with_no_pth_file_in_any_locale_and_after_a_move(folder, installs):
    (package := folder / "shared/callnext_tutor").mkdir(parents=True)
    (package / "__init__.py").write_text("NAME = 'ours'")
    (package / "__main__.py").write_text("from . import NAME; print(NAME)")
    start(folder)
    moved = folder.rename(folder.with_name("Zoë"))
    assert (start(moved), len(installs)) == ("ran", 2)
    command = [installs[1][0], "-P", "-m", "callnext_tutor"]
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert subprocess.check_output(command, env=ascii_only).strip() == b"ours"
    assert not list(moved.rglob("*.pth"))


def test_an_old_python_is_named(folder):
    old = type("sys", (), {"version_info": (3, 9), "exit": sys.exit})
    assert "this is Python 3.9" in start(folder, sys=old)


def test_a_python_without_venv_is_named(folder, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert "apt install python3." in start(folder)


def test_a_second_set_up_at_the_same_time_is_turned_away(folder, installs):
    with (folder / ".venv.lock").open("wb") as lock:
        load(folder / "start.py").hold(lock.fileno())
        assert "Another command" in start(folder)
    assert start(folder) == "ran"


def test_what_set_up_imports_needs_nothing_installed():
    command = [
        sys.executable,
        "-S",
        "-c",
        "import callnext_tutor.hosts.extras, callnext_tutor.course.bundle",
    ]
    subprocess.run(command, cwd=ROOT / "shared", check=True)
