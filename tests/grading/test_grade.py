"""The whole command, on one class that is graded once."""

import contextlib
import shutil
import sys
from types import SimpleNamespace

import pytest

from callnext_tutor.course.errors import TutorError
from callnext_tutor.grading.results import feedback_names
from callnext_tutor.grading.saving import save
from callnext_tutor.grading.student import Student
from grading.kit import (
    CAPSTONE,
    GRADEBOOK,
    HALF,
    NAME,
    RIGHT,
    STARTER,
    lay_out,
    make_course,
    needs_bubblewrap,
    rows_of,
    zipped,
)

pytestmark = needs_bubblewrap
DOUBLE = CAPSTONE["solution.py"]
PRIVATE = '''
def test_hush(work):
    """Hush: zero too"""
    assert work.double(0) == 0, "Hush: sent zero."
'''
# Reads the real reports back, and writes its own in their likeness wherever it can.
FORGER = """
import os
for descriptor in range(1, 10):
    try:
        seen = os.pread(descriptor, 9999, 0).decode()
        for line in seen.splitlines():
            forged = line.replace('"title"', '"passed": true, "title"')
            os.write(descriptor, f"\\n{forged}\\n".encode())
            print(forged, "All 4 checks pass.")
    except OSError:
        pass
os._exit(0)
"""
TELLTALE = """
import pathlib
def double(number):
    files = pathlib.Path(__file__).parents[1].rglob("p*.py")
    raise ValueError([path.read_text() for path in files])
"""
CLASS = {
    "liana_101_1_submission.zip": zipped({f"work/{NAME}": RIGHT, "work/26_capstone.py": DOUBLE}),
    f"núñezjosé_LATE_102_2_{NAME}": HALF.encode("utf-16"),
    "roekim_103_3_submission.zip": b"not a zip",
    f"starter/{NAME}": STARTER.replace("\n", "\r\n").encode("utf-8-sig"),
    f"comment/{NAME}": STARTER + "# I tried.\n",
    "comment/checks.py": "def test_mine(work): pass",
    f"refuser/{NAME}": RIGHT.replace("not any(", "True or any("),
    f"forger/{NAME}": FORGER,
    "hanger/26_capstone.py": "import time\ntime.sleep(60)",
    f"hanger/{NAME}": RIGHT,
    "slow/26_capstone.py": DOUBLE + "import time\ntime.sleep(0.4)",
    "memoriser/26_capstone.py": "def double(number):\n    return {4: 8, 0: 0}[number]",
    "zero/26_capstone.py": "def double(number):\n    return 2 * number or 1",
    "telltale/26_capstone.py": TELLTALE,
    f"=1+1 <b>/{NAME}": STARTER + "raise ValueError('<script>\\x1b[2J')",
    "notes.txt": "",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, run):
    root = make_course(tmp_path_factory.mktemp("course"))
    lay_out(root / "class", CLASS | {"export.csv": GRADEBOOK, "mine/26_capstone.py": PRIVATE})
    options = "--gradebook class/export.csv --assignment Middleware --private class/mine --seed 21"
    with contextlib.chdir(root):
        said = run("grade", "class", "--lessons", "3,26", *options.split())
    out = root / "grades"
    return SimpleNamespace(
        said=said,
        out=out,
        rows={row["student"]: row for row in rows_of(out / "grades.csv")},
        feedback={path.stem: path.read_text("utf-8") for path in out.glob("feedback/*")},
        report=(out / "report.html").read_text("utf-8"),
    )


def test_scores(graded):
    assert list(graded.rows["Li, Ana"].items())[:3] == [
        ("student", "Li, Ana"),
        ("score", "2"),
        ("max_score", "2"),
    ]
    assert {name: row["score"] for name, row in graded.rows.items() if row["score"] != "0"} == {
        "Li, Ana": "2",
        "Núñez, José": "0.67",
        "hanger": "1",  # the hang cost one lesson
        "slow": "1",  # over the lesson's limit, as anyone may be on a busy machine
        "memoriser": "0.5",  # it knows the public number, and not the seed
        "zero": "0.5",  # it fails the private check
    }
    assert len(graded.rows) == 15


def test_canvas_gets_final_grades_only(graded):
    assert (graded.out / "canvas.csv").read_text("utf-8").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Middleware (77)",
        "Points Possible,,,,,50",
        '"Li, Ana",101,007,ali,A,50',
        '"Núñez, José",102,008,jnunez,A,16.67',
    ]


def test_the_instructor_is_told_what_to_look_at(graded):
    for line in ("Late: Núñez, José", "Missing: Poe, Max", "Excused: Day, Sam", "d: notes.txt"):
        assert line in graded.said
    assert "Roe, Kim: submission.zip is damaged" in graded.said
    assert "notes.txt was not graded" in graded.report
    assert "only unchanged starters: starter" in graded.said
    assert f"starter/{NAME} was not graded: it is the starter, unchanged." in graded.report


def test_feedback_explains(graded):
    assert "FAILED   Letter case makes no difference" in graded.feedback["Núñez José"]
    assert 'Sent "REFUND NOW"' in graded.feedback["Núñez José"]
    assert "the starter, unchanged" in graded.feedback["starter"]
    assert "line 2: time.sleep(60)" in graded.feedback["hanger"]
    assert "ended the program" in graded.feedback["forger"]


def test_feedback_keeps_private_checks_private(graded):
    assert "own checks: 0 of 1 passed" in graded.feedback["telltale"]
    assert "Hush" not in "".join(graded.feedback.values())
    assert "Hush: zero too</b> (private)" in graded.report


def test_the_report_names_the_misconception(graded):
    assert "Customers write in lower case." in graded.report
    assert "Twice is once." not in graded.report  # the lesson's own, which no answer showed


def test_names_and_output_stay_text(graded):
    assert "'=1+1 <b>" in graded.rows
    assert "=1+1 &lt;b&gt;" in graded.report and "&lt;script&gt;" in graded.report
    assert "<script" not in graded.report and "1 <b>" not in graded.report
    assert "<script>\\x1b[2J" in graded.feedback["=1+1 b"]


def test_without_a_sandbox_grading_stops_unless_told(course, run, monkeypatch):
    lay_out(course.root, {"class/a/26_capstone.py": DOUBLE})
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(TutorError, match="apt install bubblewrap"):
        run("grade", "class")
    assert not (course.root / "grades").exists()
    run("grade", "class", "--no-sandbox", "--lessons", "26", "--out", "class/out")
    [row] = rows_of(course.root / "class/out/grades.csv")
    assert (row["score"], row["max_score"]) == ("1", "1")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"26_capstone.py": PRIVATE.replace("== 0", "== 1")}, "solution fails your private"),
        ({"capstone checks.py": PRIVATE}, "It has capstone checks.py"),
    ],
)
def test_broken_private_checks_cost_no_student_anything(course, run, files, cause):
    lay_out(course.root / "mine", files)
    lay_out(course.root, {"class/a/26_capstone.py": DOUBLE})
    with pytest.raises(TutorError, match=cause):
        run("grade", "class", "--lessons", "26", "--private", "mine")


def test_canvas_points_are_shared_among_the_lessons_that_were_set(course, run):
    week = {f"work/{NAME}": RIGHT, "work/26_capstone.py": CAPSTONE["starter.py"]}
    lay_out(course.root, {"class/liana_101_1_w.zip": zipped(week), "export.csv": GRADEBOOK})
    command = ["grade", "class", "--gradebook", "export.csv", "--assignment", "77"]
    with pytest.raises(TutorError, match="--gradebook needs --lessons"):
        run(*command)
    with pytest.raises(TutorError, match="nobody answered 26_capstone"):
        run(*command, "--lessons", "3-26")
    assert not (course.root / "grades").exists()
    assert "worth 50 of the assignment's 50 points" in run(*command, "--lessons", "3")
    assert rows_of(course.root / "grades/canvas.csv")[1]["Middleware (77)"] == "50"
    assert "earlier run, and not updated: canvas.csv" in run("grade", "class", "--lessons", "3")
    assert (course.root / "grades/canvas.csv").exists()


def test_grading_again_deletes_nothing(tmp_path):
    lay_out(tmp_path, {"report.html": "mine", "feedback/notes.txt": "mine"})
    first = ["report.html", "grades.csv", "feedback/a.txt", "feedback/b.txt", "canvas.csv"]
    save(tmp_path, dict.fromkeys(first, "old"))
    lay_out(tmp_path, {"grades.csv": "edited", "feedback/b.txt": "edited"})
    backups, earlier = save(tmp_path, dict.fromkeys(first[:3], "new"))
    assert backups == [tmp_path / "grades.csv.1.bak"] and earlier == ["canvas.csv"]
    assert {path.name: path.read_text() for path in tmp_path.rglob("[a-z]*.*")} == {
        **dict.fromkeys(["report.html", "grades.csv", "a.txt"], "new"),
        **dict.fromkeys(["report.html.1.bak", "notes.txt"], "mine"),
        **dict.fromkeys(["grades.csv.1.bak", "b.txt"], "edited"),
        "canvas.csv": "old",
    }
    assert save(tmp_path, {"canvas.csv": "new"})[0] == []  # it is still known to be ours


def test_feedback_is_named_in_letters_that_the_file_system_takes(monkeypatch):
    monkeypatch.setattr(sys, "getfilesystemencoding", lambda: "ascii")
    names = feedback_names([Student("राम"), Student("李")])
    assert list(names.values()) == ["feedback/student.txt", "feedback/student 2.txt"]
