"""The commands in docs/grading.md, run as shown on a hand-in that the first release wrote."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grading.kit import GRADEBOOK, lay_out, needs_bubblewrap, rows_of, zipped

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/grading.md").read_text("utf-8")
COMMANDS = "".join(re.findall(r"(?s)```sh\n(.*?)```", MANUAL)).splitlines()
# From `make submit`, with lessons 1 to 3 passed and the starter of lesson 4 opened.
RELEASED = Path(__file__).with_name("released_submission.zip").read_bytes()
pytestmark = [needs_bubblewrap, pytest.mark.skipif(not shutil.which("make"), reason="needs make")]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for lesson in ROOT.glob("lessons/0[1-4]_*"):
        shutil.copytree(lesson, tmp_path / "lessons" / lesson.name)
    shutil.copy(ROOT / "Makefile", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CALLNEXT_COURSE", raising=False)
    files = {
        "handins/Ana Li.zip": RELEASED,
        "submissions.zip": zipped({"liana_101_1_submission.zip": RELEASED}),
        "export.csv": GRADEBOOK.replace("Middleware", "Week 1"),
        "private/03_termination.py": re.findall(r"(?s)```python\n(.*?)```", MANUAL)[0],
        # In place of the one that would set up a new environment here.
        "start.py": f"import os, sys\nos.execv({sys.executable!r}, "
        f"[{sys.executable!r}, '-m', 'callnext_tutor', *sys.argv[1:]])",
    }
    return lay_out(tmp_path, files)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_runs_as_shown(folder, command):
    env = os.environ | {"PYTHON": sys.executable, "MAKEFLAGS": ""}
    done = subprocess.run(command, shell=True, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    if "gradescope" in command:
        assert (folder / "autograder.zip").exists()
        return
    [grades] = folder.glob("*/grades.csv")
    [row] = [row for row in rows_of(grades) if row["status"] == "graded"]
    assert row["student"] in ("Ana Li", "Li, Ana") and row["score"] == "3"
    if "--gradebook" in command:
        assert rows_of(folder / "grades/canvas.csv")[1]["Week 1 (77)"] == "50"


def test_a_released_hand_in_grades_as_it_did(folder, run):
    run("grade", "handins")
    header, row = (folder / "grades/grades.csv").read_bytes().decode().splitlines()
    lessons = "01_first_agent,02_middleware,03_termination,04_logging"
    assert header == f"\ufeffstudent,score,max_score,status,late,{lessons},notes,format"
    assert row.startswith("Ana Li,3,4,graded,,1,1,1,0,") and row.endswith(",1")
