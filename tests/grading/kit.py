"""Hand-ins for the tests, on a course of one real lesson and a tiny capstone."""

import csv
import io
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

LESSON = Path(__file__).parents[2] / "lessons" / "03_termination"
NAME = "03_termination.py"
RIGHT, STARTER = ((LESSON / name).read_text("utf-8") for name in ("solution.py", "starter.py"))
HALF = RIGHT.replace("request.text.lower()", "request.text")
CAPSTONE = {
    "starter.py": "def double(number): ...\n",
    "solution.py": "def double(number):\n    return 2 * number\n",
    "number.txt": "4",
    "checks.py": """
import os, pathlib

def test_doubles(work):
    "Doubles the day's number"
    usual = pathlib.Path(__file__).with_name("number.txt").read_text()
    number = int(os.environ.get("CALLNEXT_SEED", usual))
    assert work.double(number) == 2 * number, f"Sent {number}."
""",
    "lesson.toml": """
title = "Capstone"
minutes = 90
task = ""
hints = []
misconception = "Twice is once."
ask_the_room = "Why?"
seconds = 0.3
seeded = true
""",
}
GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Middleware (77),Essay (78),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,50.00,10.00,(read only)
"Li, Ana",101,007,ali,A,,9.00,90.00
"Núñez, José",102,008,jnunez,A,,,
"Roe, Kim",103,009,kroe,B,,,
"Day, Sam",104,010,sday,B,EX,,
"Poe, Max",105,011,mpoe,B,,,
"""
needs_bubblewrap = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("bwrap"), reason="needs bubblewrap"
)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def make_course(root):
    shutil.copytree(LESSON, root / "lessons" / LESSON.name)
    lay_out(root / "lessons" / "26_capstone", CAPSTONE)
    return lay_out(root, {".env": "OPENAI_API_KEY=not-for-students\n"})


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))
