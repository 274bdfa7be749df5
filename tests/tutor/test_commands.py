import errno
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from callnext_tutor.course.errors import TutorError
from callnext_tutor.course.lessons import Course
from callnext_tutor.course.workspace import Workspace
from callnext_tutor.terminal.screen import respell
from kit import COURSE, ROOT


def solve(course, slug):
    (course / "work").mkdir(exist_ok=True)
    return Path(shutil.copy(course / f"lessons/{slug}/solution.py", course / f"work/{slug}.py"))


@pytest.mark.parametrize("wanted", ["3", "03", "termination", "03_termination", "Termination "])
def test_ways_to_name_a_lesson(course, wanted):
    assert Course(course).find(wanted).number == 3


@pytest.mark.parametrize("wanted", ["termnation", "term", "99", "9" * 500])
def test_an_unknown_lesson_suggests_the_nearest(course, wanted):
    with pytest.raises(TutorError, match=r"nearest is 0[13]_" if len(wanted) > 99 else "03_term"):
        Course(course).find(wanted)


def test_piped_start_runs_the_demo_and_says_what_is_next(callnext, course):
    code, output = callnext("start", CALLNEXT_VIA="python start.py", PYTHONIOENCODING="ascii")
    assert code == 0 and "* model (scripted)" in output and "\x1b" not in output
    assert "python start.py check 1" in output and "fail at first" in output
    assert (course / "work/01_first_agent.py").exists()


def test_progress_follows_the_file(callnext, course):
    assert callnext("check")[0] == 1
    path = solve(course, "01_first_agent")
    assert callnext("check")[0] == 0
    assert "Hint 1 of 3" in callnext("hint")[1]
    progress = json.loads((course / "work/progress.json").read_text())
    assert progress["format"] == 1 and progress["lessons"]["02_middleware"] == {"hints": 1}
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert "1 of 3 done" in callnext("list")[1]
    passing = path.read_bytes()
    path.write_text("broken")
    assert "0 of 3 done" in callnext("list")[1]
    assert callnext("check", "1")[0] == 1 and "check it again: 01" in callnext("list")[1]
    path.write_bytes(passing)
    assert "1 of 3 done" in callnext("list")[1]
    (course / "lessons/01_first_agent/checks.py").write_text("def test_new(work): assert False")
    assert callnext("check", "1")[0] == 1 and "0 of 3 done" in callnext("list")[1]


@pytest.mark.parametrize(
    ("saved", "hints_before"),
    [
        ('<<<<<<< HEAD\n{"format": 1}\n=======', 0),
        ("[]", 0),
        ("", 0),
        ('{"format": 1, "current": 3, "lessons": {"02_middleware": {"hints": 1}}}', 1),
        ('{"format": 1, "lessons": {"02_middleware": {"hints": 1}, "01": {"hints": null}}}', 1),
    ],
)
def test_with_damaged_progress_the_course_goes_on_and_the_file_is_kept(
    callnext, course, saved, hints_before
):
    (course / "work").mkdir()
    (course / "work/progress.json").write_text(saved)
    code, output = callnext("hint", "2")
    assert code == 0 and "damaged" in output and f"Hint {hints_before + 1} of 3" in output
    assert (course / "work/progress.json.1.bak").read_text() == saved
    assert callnext("reset", "2") == (0, "work/02_middleware.py is a fresh starter.\n")


def test_newer_progress_is_left_alone(callnext, course):
    (course / "work").mkdir()
    (path := course / "work/progress.json").write_text(saved := '{"format":9,"lessons":{}}')
    code, output = callnext("hint", "1")
    assert code == 2 and "newer" in output and path.read_text() == saved


def test_progress_and_answers_of_the_first_release_open_whole(callnext, course):
    shutil.copytree(Path(__file__).with_name("release_0_1") / "work", course / "work")
    before = json.loads((course / "work/progress.json").read_text())
    listed = callnext("list")[1]
    assert "✓ 01" in listed and "✓ 02" in listed and "→ 03" in listed and "damaged" not in listed
    assert "Hint 3 of 3" in callnext("hint")[1] and callnext("check", "2")[0] == 0
    before["lessons"]["03_termination"]["hints"] = 3
    assert json.loads((course / "work/progress.json").read_text()) == before


def test_a_full_disk_leaves_no_half_written_starter(course, monkeypatch):
    def fills_up(path, content):
        path.write_text("")
        raise OSError(errno.ENOSPC, "No space left on device")

    workspace = Workspace(Course(course))
    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"01_first_agent\.py"):
        patch.setattr(Path, "write_bytes", fills_up)
        workspace.open(lesson := workspace.choose(None))
    assert list(workspace.folder.iterdir()) == []
    assert workspace.open(lesson).read_bytes() == lesson.starter().read_bytes()


def test_reset_keeps_every_old_file(callnext, course):
    path = solve(course, "03_termination")
    for text in ("first", "second"):
        path.write_text(text)
        callnext("reset", "3")
    assert [old.read_text() for old in sorted(path.parent.glob("*.bak"))] == ["first", "second"]
    assert path.read_bytes() == (course / "lessons/03_termination/starter.py").read_bytes()


def test_init_overwrites_nothing(callnext, course):
    (page := course / "lessons/01_first_agent/README.md").write_text("mine")
    assert callnext("init", ".")[0] == 0
    assert page.read_text() == "mine" and (course / "lessons/06_testing/checks.py").exists()
    assert ".env" in (course / ".gitignore").read_text()


def test_the_quiz_gives_nothing_away_until_answered(callnext):
    assert "It is b" not in callnext("quiz", "3")[1]
    assert "Not a. It is b" in callnext("quiz", "3", typed="x\nA\n")[1]


def test_read_solution_and_help(callnext):
    page = callnext("read", "3")[1]
    assert "async def guardrail" in page and "callnext check 3" in page and "<!--" not in page
    assert "def topic_guard" in callnext("solution", "3")[1]
    assert "make hint" in callnext("help", CALLNEXT_VIA="make")[1]


def test_chat_prints_text_as_text(callnext):
    code, output = callnext("chat", "3", "--demo", typed="[bold]x[/] :smile: \x1b[2J\nmy secret\n")
    assert code == 0 and "\x1b" not in output
    assert r"[bold]x[/] :smile: \x1b[2J" in output and "not reached" in output


def test_pytest_can_run_the_checks(course):
    shutil.copy(Path(__file__).parents[2] / "lessons/conftest.py", course / "lessons")
    solve(course, "03_termination")
    command = [sys.executable, "-m", "pytest", "lessons/03_termination/checks.py"]
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert b"6 passed" in subprocess.run(command, cwd=course, env=env, capture_output=True).stdout


def test_only_our_own_commands_are_spelt_the_way_that_the_tutor_was_started():
    said = 'Try `make day SEED=x CASE=4`, `make score CSV=a ARGS="--show"` or `make python FILE=a`.'
    assert respell(said) == (
        "Try `callnext day --seed x --case 4`, `callnext score a --show` or `callnext python a`."
    )
    assert respell(said := "Railcards make day trips cheaper.") == said


def test_chat_runs_the_learners_file_and_the_debugger_prints_every_moment(callnext, course):
    assert "● model" in callnext("chat", "3", typed="Do my homework\n")[1]
    solve(course, "03_termination")
    output = callnext("chat", "3", typed="Do my homework\n")[1]
    assert "└ topic_guard  refused" in output and "● model" not in output
    code, output = callnext("debug", "3", typed="Do my homework\n")
    assert code == 0 and "Moment 1 of" in output and "ends without calling `call_next`" in output


def test_the_debugger_shows_the_start_of_a_run_that_never_ends(callnext, course):
    path = solve(course, "03_termination")
    path.write_text(
        "async def topic_guard(request, call_next):\n    while True:\n        n = 1\n    yield"
    )
    output = callnext("debug", "3", typed="Hello\n")[1]
    assert "the loop goes round" in output and "The record is full" in output


def test_a_script_of_your_own_can_be_run_and_stepped_through(callnext, course):
    script = shutil.copy(course / "lessons/01_first_agent/hello.py", course)
    assert "Text(text='Good')" in callnext("python", script)[1]
    assert 'The model yields `Text("Good")`' in callnext("debug", "--file", script)[1]


def test_a_demo_runs_as_a_plain_script(course):
    command = [sys.executable, course / "lessons/03_termination/main.py"]
    assert "not reached" in subprocess.check_output(command, encoding="utf-8")


@pytest.mark.parametrize("columns", [40, 60, 80])
def test_the_list_shows_the_parts_and_what_is_optional_at_any_width(callnext, columns):
    output = callnext("list", COLUMNS=str(columns), CALLNEXT_COURSE=str(ROOT))[1]
    rows = [row for row in output.splitlines() if " min" in row]
    assert len(rows) == len(COURSE.lessons) and max(map(len, rows)) < columns
    assert "Part 2: guardrails" in output and rows[0].endswith("optional")
