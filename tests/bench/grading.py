"""Grade thirty mixed hand-ins of the whole course in the sandbox, and a fifth of that class."""

import csv
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from timing import duration, row

from callnext_tutor.course.lessons import Course
from callnext_tutor.grading.assignment import is_graded
from callnext_tutor.grading.marking import cores

COURSE = Course(Path(__file__).parents[2])
LESSONS = [lesson for lesson in COURSE.lessons if is_graded(lesson)]
# Where a student's files are: every way that people hand them in.
LAYOUTS = [
    "Zoë Åberg {}.zip/work",
    "student {}",
    "Student {}.ZIP/callnext/Work",
    "student {}/work",
    "student {}/submission.zip/work",
    "student_LATE_10{0}_20{0}_submission-1.zip/work",
]


def answers(number):
    """A file for every lesson: one in four has a known mistake. Some crash, exit or hang."""
    dice, files, right = random.Random(number), {}, set()
    for lesson in LESSONS:
        source = lesson.read("solution.py")
        if dice.random() < 0.25:
            mistake = dice.choice(lesson.about.mistakes)
            source = source.replace(mistake.old, mistake.new)
        else:
            right.add(lesson.slug)
        files[lesson.slug] = f"{source}# {number}\n"
    if broken := {3: "def broken(:", 4: "raise SystemExit", 5: "while True: pass"}.get(number):
        files[LESSONS[2].slug] = broken
        right.discard(LESSONS[2].slug)
    return files, right


def hand_in(folder, number):
    parts = Path(LAYOUTS[number % len(LAYOUTS)].format(f"{number:02}")).parts
    encoding = ("utf-8", "utf-8-sig", "utf-16")[number % 5 % 3]
    files, right = answers(number)
    cut = next((at + 1 for at, part in enumerate(parts) if part.lower().endswith(".zip")), 0)
    for slug, source in files.items():
        path = folder.joinpath(*parts[:cut]) if cut else folder.joinpath(*parts, f"{slug}.py")
        path.parent.mkdir(parents=True, exist_ok=True)
        if cut:
            with zipfile.ZipFile(path, "a") as archive:
                archive.writestr("/".join([*parts[cut:], f"{slug}.py"]), source.encode(encoding))
        else:
            path.write_bytes(source.encode(encoding))
    return right


def grade(size):
    """Seconds to grade a class. Exactly the right answers must get full marks."""
    with tempfile.TemporaryDirectory() as scratch:
        source, out = Path(scratch, "class"), Path(scratch, "grades")
        expected = [hand_in(source, number) for number in range(size)]
        command = [sys.executable, "-m", "callnext_tutor", "grade", source, "--out", out]
        command += ["--lessons", ",".join(lesson.slug for lesson in LESSONS)]
        started = time.perf_counter()
        subprocess.run(command, cwd=COURSE.root, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - started
        rows = csv.DictReader((out / "grades.csv").read_text("utf-8-sig").splitlines())
        full = [[each.slug for each in LESSONS if line[each.slug] == "1"] for line in rows]
    assert sorted(full) == sorted(map(sorted, expected)), "A grade is wrong."
    return seconds


if __name__ == "__main__":
    print(f"Grading {len(LESSONS)} lessons on {cores()} cores")
    small, whole = grade(6), grade(30)
    row("6 students, one with an endless loop", duration(small))
    row("30 students, one with an endless loop", duration(whole), "under 180 s", whole < 180)
    row("each further student", duration((whole - small) / 24))
    row("5 times the class takes", f"{whole / small:.1f} times", "at most 5", whole / small <= 5)
