"""The capstone: how long the learner waits, and whether both solutions pass on many days."""

import shutil
import sys
import tempfile
from pathlib import Path

from timing import duration, median_process, row

from callnext_tutor.course.loading import load

ROOT = Path(__file__).parents[2]
LESSON = ROOT / "lessons/26_capstone"
SECONDS, SEEDS = 2, 200

sys.path.insert(0, str(LESSON))  # first, because this script has the name of the lesson's package
play = load(LESSON / "commands.py").play

print("The capstone")
with tempfile.TemporaryDirectory() as course:
    shutil.copytree(LESSON, Path(course, "lessons", LESSON.name))
    Path(course, "work").mkdir()
    shutil.copy(LESSON / "solution.py", Path(course, "work", f"{LESSON.name}.py"))
    for words in (["day"], ["check", "26"]):
        command = [sys.executable, "-m", "callnext_tutor", *words]
        took = median_process(command, 3, cwd=course, check=True)
        row(f"callnext {' '.join(words)}", duration(took), f"under {SECONDS} s", took < SECONDS)

second = ROOT / f"tests/lessons/second/{LESSON.name}.py"
for name, path in ("the solution", LESSON / "solution.py"), ("the second solution", second):
    stack = load(path).stack
    passed = sum(play(stack, str(seed)).passed for seed in range(SEEDS))
    row(f"days that {name} passes", str(passed), f"all {SEEDS}", passed == SEEDS)
