"""The learner's commands, through make and through callnext, beside an empty pytest run."""

import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from timing import duration, median_process, row

from callnext_tutor.course.lessons import Course

ROOT = Path(__file__).parents[2]
CALLNEXT = Path(sys.executable).with_name("callnext")
COMMANDS = ("list", "hint", "read", "quiz", "chat", "run", "start", "check", "debug", "reset")
ASIDE = ("going_live", "frameworks", "serving")  # these import large libraries


def lay_out(folder):
    """A course with its own work/, whose start.py takes this environment as already set up."""
    for name in ("Makefile", "start.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "lessons", folder / "lessons")
    (folder / ".venv").mkdir()
    for part in ("bin", "lib", "pyvenv.cfg"):
        (folder / ".venv" / part).symlink_to(Path(sys.prefix, part))
    (folder / ".venv/ready").touch()  # or start.py would take it for the learner's own
    start = {"__file__": str(folder / "start.py"), "__name__": "start"}
    exec((folder / "start.py").read_text(), start)
    Path(start["STAMP"]).write_bytes(start["fingerprint"]())
    return Course(folder)


def fill(course, name):
    (course.root / "work").mkdir(exist_ok=True)
    for lesson in course.lessons:
        shutil.copy(lesson.folder / name, course.root / "work" / f"{lesson.slug}.py")


def main(folder):
    course = lay_out(folder)

    def timed(*command, cwd=folder, **more):
        return median_process(command, rounds=3, cwd=cwd, env=os.environ | more)

    # With no plugins, which is pytest at its quickest.
    with tempfile.TemporaryDirectory() as nothing:
        pytest = (sys.executable, "-m", "pytest", "-q")
        empty = timed(*pytest, cwd=nothing, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    print("Commands")
    row("an empty pytest run", duration(empty))
    print(f"  {'in ms, as make/callnext':<26}" + "".join(f"{name:>10}" for name in COMMANDS))
    for name, work in (("starter.py", "empty"), ("solution.py", "finished")):
        for lesson in (course.find("3"), course.find("capstone")):
            cells = []
            for command in COMMANDS:
                fill(course, name)
                which = [] if command == "list" else [str(lesson.number)]
                make = timed("make", command, *(f"L={number}" for number in which))
                cells.append(f"{make * 1e3:.0f}/{timed(CALLNEXT, command, *which) * 1e3:.0f}")
            title = f"lesson {lesson.number:02}, {work} work"
            print(f"  {title:<26}" + "".join(f"{cell:>10}" for cell in cells))

    for name, work in (("starter.py", "failing, with its trace"), ("solution.py", "passing")):
        fill(course, name)
        checks = {each: timed("make", "check", f"L={each.number}") for each in course.lessons}
        usual = {each: time / empty for each, time in checks.items() if each.name not in ASIDE}
        middle, worst = statistics.median(usual.values()), max(usual, key=usual.get)
        print(f"make check, {work}, in empty pytest runs")
        row("the median lesson", f"{middle:.2f}×", "target 1.5×", middle <= 1.5)
        row(f"the worst, {worst.slug}", f"{usual[worst]:.1f}×", "target 5×", usual[worst] <= 5)
        for lesson in checks.keys() - usual.keys():
            row(lesson.slug, duration(checks[lesson]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch).resolve())
