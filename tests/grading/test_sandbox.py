"""What code in the sandbox can see and use. Each probe is bounded, even if a limit fails."""

import socket
import time
from pathlib import Path

import pytest

from callnext_tutor.grading.assignment import Assignment
from callnext_tutor.grading.marking import Marker
from callnext_tutor.hosts import process, sandbox
from grading.kit import LESSON, lay_out, needs_bubblewrap

pytestmark = needs_bubblewrap
PROBES = """
import mmap, os, pathlib, socket, sys, threading

def fails(action):
    try:
        action()
    except (OSError, RuntimeError):
        return True

def test_files(work):
    assert not [path for path in work.SECRETS if os.path.exists(path)], "a secret is in view"
    beside = sorted(os.listdir(os.path.dirname(__file__)))
    assert beside == ["checks.py", "number.txt", "private.py", "starter.py"], beside

def test_environment(work):
    seen = str(os.environ)
    for path in pathlib.Path("/proc").glob("*/environ"):
        seen += "" if fails(path.read_bytes) else path.read_text()
    assert "not-for-students" not in seen and os.environ["AF_LIVE"] == "0", seen
    assert len(list(pathlib.Path("/proc").glob("[0-9]*"))) == 2, "other processes are in view"

def test_network(work):
    assert fails(lambda: socket.create_connection(("127.0.0.1", work.PORT), 1)), "it connected"

def test_read_only(work):
    for folder in ("/", "/dev", "/dev/shm", sys.prefix + "/lib", os.path.dirname(__file__)):
        assert fails(lambda: open(folder + "/probe", "x")), folder

def test_disk(work):
    pathlib.Path("/tmp/small").write_text("allowed")
    assert fails(lambda: [open(f"/tmp/{n}", "wb").write(bytes(8_000_000)) for n in range(4)])

def test_memory(work):
    assert fails(lambda: mmap.mmap(-1, 1_100_000_000)), "it got the memory"

def test_tasks(work):
    done = threading.Event()
    assert fails(lambda: [threading.Thread(target=done.wait).start() for _ in range(80)])
    done.set()
"""


@pytest.fixture
def judged(course):
    def judged(answer, checks="def test_nothing(work): pass", seconds=20):
        lay_out(course.root, {"probes.py": checks})
        marker = Marker(Assignment(course, course.lessons), sandbox.bubblewrap, 1)
        return marker.run(course.lessons[1], answer.encode(), course.root / "probes.py", seconds)

    return judged


def test_what_code_can_reach(judged, course, monkeypatch):
    monkeypatch.setenv("A_TOKEN", "not-for-students")
    lay_out(course.lessons[1].folder, {"solution.py~": "", "__pycache__/solution.pyc": ""})
    secrets = [course.root, LESSON, Path(__file__).parents[1], Path("/etc/passwd")]
    secrets += [path for path in Path.home().iterdir() if path.is_file()]
    with socket.create_server(("127.0.0.1", 0)) as server:
        answer = f"SECRETS = {list(map(str, secrets))}\nPORT = {server.getsockname()[1]}"
        verdict = judged(answer, PROBES)
    assert [result for result in verdict.results if not result.passed] == []
    assert verdict.passed and verdict.score == 7


def test_a_wheels_copy_of_the_course_is_hidden(judged, tmp_path, monkeypatch):
    package = tmp_path / "lib/python3.11/site-packages/callnext_tutor"
    lay_out(package, {"bundled/lessons/solution.py": "", "cli.py": ""})
    paths = [*sandbox.python_paths(), tmp_path / "lib"]
    monkeypatch.setattr(sandbox, "python_paths", lambda: paths)
    answer = f"import pathlib\nFOUND = pathlib.Path({str(package)!r}).rglob('*.py')"
    checks = "def test_list(work): print(*(path.name for path in work.FOUND))"
    assert judged(answer, checks).results[0].printed == "cli.py"


def test_a_flood_of_output_is_cut_off(judged):
    verdict = judged("import os\nfor _ in range(40): os.write(4, bytes(1_000_000))")
    assert not verdict.passed and len(verdict.results) == 1


def test_nothing_outlives_a_run_that_had_to_be_killed(judged, monkeypatch, tmp_path):
    monkeypatch.setattr(process, "GRACE", 0.9)
    label = f"sleeper-{tmp_path}"
    answer = (
        "import os, signal, subprocess\n"
        f"subprocess.Popen([{label!r}, '9'], executable='sleep', start_new_session=True)\n"
        "os.kill(os.getpid(), signal.SIGSTOP)"
    )
    assert judged(answer, seconds=0.1).timed_out

    def alive(path):
        try:
            return label.encode() in path.read_bytes()
        except OSError:
            return False

    for _ in range(100):
        if not any(map(alive, Path("/proc").glob("[0-9]*/cmdline"))):
            return
        time.sleep(0.03)
    pytest.fail("A process outlived its sandbox.")


def test_a_lessons_own_modules_are_there_and_its_teaching_is_not(judged, course):
    needed = ["capstone/chat.py", "capstone/steps/day.txt", "resolution.py"]
    lay_out(course.lessons[1].folder, dict.fromkeys([*needed, "steps/1.py", "chat.py"], ""))
    checks = (
        "import pathlib\nHERE = pathlib.Path(__file__).parent\n"
        "def test_list(work): print(*(path.relative_to(HERE) for path in HERE.rglob('*.*')))"
    )
    seen = judged("", checks).results[0].printed.split()
    assert set(seen) == {*needed, "checks.py", "number.txt", "private.py", "starter.py"}
