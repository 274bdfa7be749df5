"""The guided loop, in a real terminal."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

pty = pytest.importorskip("pty", reason="the test needs a Unix terminal; the tutor does not")


@contextmanager
def terminal(course):
    import select

    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "callnext_tutor", "start"],
        cwd=course,
        env=os.environ | {"COLUMNS": "80", "LINES": "24", "NO_COLOR": "1"},
        **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
    )

    def press(keys, until):
        os.write(ours, keys.encode())
        screen, give_up = b"", time.monotonic() + 60
        while not re.search(until.encode(), screen, re.S):
            assert time.monotonic() < give_up, screen.decode()
            screen += os.read(ours, 65536) if select.select([ours], [], [], 0.1)[0] else b""

    try:
        yield press
        press("q", "Your work is saved")
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)


def test_a_lesson_from_opening_to_resuming(course):
    with terminal(course) as press:
        press("", r"01\. A run is a stream.*Space for more")
        press(
            " " * 12,
            r"Run it.*model \(scripted\).*Edit work/01.*Red is expected.*quit",
        )
        press("d", r"model \(scripted\).*quit")
        press("p", "Space for more")
        press("h", "Hint 1 of 3")
        press("p", "Space for more")
        draft = shutil.copy(course / "lessons/01_first_agent/solution.py", course / "work/.swap")
        draft.replace(course / "work/01_first_agent.py")  # as many editors save
        press("", "All 5 checks pass")
        press("zc", "Yes, it is c")
        press("n", "Space for more")
        press("q", "work/02_middleware.py.*quit")
        press("t", "> ")
        press("Weather in SEA?\r", 'sent on "Weather in Seattle.*> ')
        press("/quit\r", "next.*list.*quit")
        press("l3\rq", "1 of 3 done.*work/03_termination.py.*quit")
    with terminal(course) as press:
        press("q", "work/03_termination.py.*quit")


def test_a_lesson_that_was_begun_opens_at_its_exercise(course):
    (course / "work").mkdir()
    (course / "work/01_first_agent.py").write_text("total = None", "utf-8")
    with terminal(course) as press:
        press("", "Edit work/01_first_agent.py.*quit")


def test_a_broken_demo_is_reported_and_the_keys_still_work(course):
    (course / "lessons/01_first_agent/main.py").write_text("1 / 0", "utf-8")
    with terminal(course) as press:
        press("", "ZeroDivisionError.*The demo of 01_first_agent failed.*quit")
        press("c", "0 of 5 checks pass")
