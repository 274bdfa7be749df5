"""The two commands that write a zip: submit and gradescope."""

import json
import os
import subprocess
import sys
from zipfile import ZipFile

import pytest

from callnext_tutor.course.errors import TutorError
from callnext_tutor.grading.assignment import Assignment
from callnext_tutor.grading.handins import collect
from grading.kit import CAPSTONE, HALF, NAME, RIGHT, lay_out, needs_bubblewrap


@pytest.mark.skipif(os.name == "nt", reason="links need special rights")
def test_submit_takes_the_work_and_nothing_else(course, run):
    others = [".env", "keys.env", "notes/.env.local", f"{NAME}.1.bak", "__pycache__/a.pyc"]
    work = lay_out(course.root / "work", dict.fromkeys([NAME, "notes/why.md", *others], RIGHT))
    (work / "26_capstone.py").symlink_to(course.root / ".env")
    (work / "up").symlink_to(course.root)
    said = run("submit")
    assert ZipFile("submission.zip").namelist() == [f"work/{NAME}", "work/notes/why.md"]
    assert "Not yet passed by `make check`: 03_termination" in said.replace("callnext", "make")
    assert f"Left out: work/.env, work/{NAME}.1.bak, work/26_capstone.py" in said


def test_grade_reads_what_submit_writes(course, run):
    lay_out(course.root, {f"work/{NAME}": HALF, "class/.keep": ""})
    run("submit", "--out", "class/Ana.zip")
    lay_out(course.root, {f"work/{NAME}": RIGHT})
    run("submit", "--out", "class/Ana.zip")
    [student], _ = collect(course.root / "class", Assignment(course, course.lessons), None, [])
    assert list(student.answers.values()) == [RIGHT.encode()]


def test_submit_needs_an_answer_and_overwrites_no_other_file(course, run):
    with pytest.raises(TutorError, match="no answer in work/"):
        run("submit")
    lay_out(course.root, {f"work/{NAME}": RIGHT})
    with pytest.raises(TutorError, match="some other file"):
        run("submit", "--out", f"work/{NAME}")


@needs_bubblewrap
def test_the_autograder_grades_a_submission(course, run, tmp_path):
    own = ["capstone/chat.py", "steps/1.py", "chat.py"]
    lay_out(course.lessons[1].folder, dict.fromkeys(own, ""))
    assert "worth 2 points" in run("gradescope", "--seed", "21")
    root = tmp_path / "autograder"
    with ZipFile("autograder.zip") as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert "packages/callnext_tutor/grading/gradescope.py" in archive.namelist()
        assert not [name for name in archive.namelist() if ".env" in name or ".pyc" in name]
        carried = [name for name in own if f"lessons/26_capstone/{name}" in archive.namelist()]
        assert carried == ["capstone/chat.py"]
        needed = archive.read("requirements.txt").decode()
    assert "pydantic" in needed and "langchain" not in needed
    answers = {f"work/{NAME}": HALF, "work/26_capstone.py": CAPSTONE["solution.py"]}
    lay_out(root / "submission", answers)
    (root / "results").mkdir()
    subprocess.run(["bash", "-n", root / "source/setup.sh"], check=True)  # it needs a network
    env = os.environ | {"AUTOGRADER": str(root), "CALLNEXT_VENV": sys.prefix}
    subprocess.run(["bash", root / "source/run_autograder"], env=env, check=True)
    tests = json.loads((root / "results/results.json").read_bytes())["tests"]
    assert [
        (each["number"], each["score"], each["status"], each["visibility"]) for each in tests
    ] == [
        ("3", 0.6667, "failed", "visible"),
        ("26", 1, "passed", "after_published"),
    ]
    assert 'Sent "REFUND NOW"' in tests[0]["output"]
