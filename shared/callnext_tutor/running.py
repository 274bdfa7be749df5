"""Run a lesson's main.py, as the plain script that it is."""

import os
import subprocess
import sys
from functools import cache

from . import extras
from .course import Lesson
from .errors import TutorError
from .screen import console

PYTHON = (sys.executable, "-P")  # -P, so that no file in the folder can shadow a module
IN_COLOUR = {"FORCE_COLOR": "1", "TERM": "xterm"}


def run_demo(lesson: Lesson) -> int:
    """Show the demo on this terminal. Returns its exit code."""
    extras.require_for(lesson)
    sys.stdout.flush()
    return subprocess.call([*PYTHON, lesson.folder / "main.py"])


def demo_lines(lesson: Lesson) -> list[str]:
    """What the demo would show on this terminal, errors included, for a pager."""
    extras.require_for(lesson)
    with console.status("Running the demo", spinner="line"):
        done = captured(lesson, os.environ | {"COLUMNS": str(console.width), **IN_COLOUR})
    return done.stdout.splitlines() + done.stderr.splitlines()


@cache
def demo_output(lesson: Lesson, colour: bool = False) -> str:
    """What the demo prints at 80 columns with no settings at all, for pages and slides."""
    from .checking.judge import offline
    from .model_choice import SCRIPTED_ONLY

    extras.require_for(lesson)
    env = {name: value for name, value in offline().items() if "COLOR" not in name}
    env |= {SCRIPTED_ONLY: "1", "CALLNEXT_VIA": "make", "COLUMNS": "80"}
    done = captured(lesson, env | (IN_COLOUR if colour else {"TTY_COMPATIBLE": "0"}))
    if done.returncode:
        raise TutorError(f"{done.stdout}{done.stderr}\nThe demo of {lesson.slug} failed.")
    return done.stdout


def captured(lesson: Lesson, env: dict[str, str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [*PYTHON, lesson.folder / "main.py"],
        env=env | {"PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
