import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from callnext_tutor.course.lessons import Course
from callnext_tutor.course.errors import TutorError
from callnext_tutor.terminal.screen import respell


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
    assert "python start.py check 1" in output and "Red is expected" in output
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
    ("saved", "says"), [("<<<<", "damaged"), ("[]", "damaged"), (None, "newer")]
)
def test_unreadable_progress_is_named_and_kept(callnext, course, saved, says):
    (course / "work").mkdir()
    (path := course / "work/progress.json").write_text(
        saved := saved or '{"format":9,"lessons":{}}'
    )
    code, output = callnext("hint", "1")
    assert code == 2 and says in output and path.read_text() == saved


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
    code, output = callnext("chat", "3", typed="[bold]x[/] :smile: \x1b[2J\nmy secret\n")
    assert code == 0 and "\x1b" not in output
    assert r"[bold]x[/] :smile: \x1b[2J" in output and "not reached" in output


def test_pytest_can_run_the_checks(course):
    shutil.copy(Path(__file__).parents[2] / "lessons/conftest.py", course / "lessons")
    solve(course, "03_termination")
    command = [sys.executable, "-m", "pytest", "lessons/03_termination/checks.py"]
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert b"4 passed" in subprocess.run(command, cwd=course, env=env, capture_output=True).stdout


def test_commands_are_spelt_the_way_that_the_tutor_was_started():
    said = 'Try `make day SEED=x CASE=4`, make run L=3. Or make score CSV=a ARGS="--show". make do'
    assert respell(said) == (
        "Try `callnext day --seed x --case 4`, callnext run 3. Or callnext score a --show. make do"
    )
