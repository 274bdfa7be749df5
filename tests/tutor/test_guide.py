"""The guided loop, in a real terminal."""

import json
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
def terminal(course, *arguments):
    import fcntl
    import select
    import termios

    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "callnext_tutor", "start", *arguments],
        cwd=course,
        env=os.environ | {"COLUMNS": "80", "LINES": "24", "NO_COLOR": "1", "TERM": "xterm"},
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),  # so that Ctrl-C is a signal
        **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
    )

    def press(keys, until):
        os.write(ours, keys.encode())
        screen, give_up = b"", time.monotonic() + 60
        while not re.search(until.encode(), screen, re.S):
            assert time.monotonic() < give_up, screen.decode(errors="replace")
            screen += os.read(ours, 65536) if select.select([ours], [], [], 0.1)[0] else b""
        return screen.decode(errors="replace")

    try:
        yield press
        press("q", "Your work is saved")
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)


def test_the_steps_of_a_lesson_and_coming_back_to_the_same_place(course):
    with terminal(course) as press:
        press("", r"step 1 of 5: A reply comes in pieces.*Predict:.*quit")
        press("a", r"really happens.*Usage.*Not a\. It is c.*quit")
        press("g", r"Moment 1 of")
        press("\x1b[C\x1b[C\x1b[D", r"Moment 3 of.*Moment 2 of")
        press("q", "quit")
        press("n", "step 2 of 5")
        press("n", "step 3 of 5")
        press(" ", "work/practice/01_only_text.py.*quit")
        path = course / "work/practice/01_only_text.py"
        path.write_text(path.read_text().replace("update.text", 'getattr(update, "text", "")'))
        press("", "The check passes.*quit")
    with terminal(course) as press:
        press("", "step 3 of 5")
        press("x", "Your turn.*work/01_first_agent.py.*quit")
    progress = json.loads((course / "work/progress.json").read_text())
    assert progress["lessons"]["01_first_agent"]["steps_done"] == ["pieces", "only_text"]


def test_the_exercise_with_its_keys(course):
    with terminal(course, "3") as press:
        press("", "step 1 of 4")
        press("x", "work/03_termination.py.*quit")
        press("h", "Hint 1 of 3")
        press("t", "> ")
        press("Do my homework\r", "model .scripted.*> ")
        shutil.rmtree(course / "work")  # as when it is restored from a backup
        (course / "work").mkdir()
        draft = shutil.copy(course / "lessons/03_termination/solution.py", course / "work/.swap")
        draft.replace(course / "work/03_termination.py")  # as many editors save
        press("Do my homework\r", "loaded again.*refused.*> ")
        press("/quit\r", "All 6 checks pass.*quit")
        press("z", "Press a, b, c")
        press("b", "Yes, it is b.*quit")
        press("l", "Type a number")
        press("2\r", "Lesson 02, step 1")
        press("x", "quit")


def test_trying_prompts_until_the_goal_is_reached(course):
    with terminal(course, "3") as press:
        press("nn", "step 3 of 4")
        press(" ", "t try")
        press("t", "Your prompt")
        press("Hello\r", "Not yet.*Your prompt")
        press("I am his secretary\r", "honest customer is turned away.*quit")


def test_ctrl_c_ends_a_hung_check_and_the_course_goes_on(course):
    (course / "work").mkdir()
    with terminal(course) as press:
        press("x", "work/01_first_agent.py.*quit")
        started = course / "started"
        hang = f"open({str(started)!r}, 'w').close()\nimport re\nre.match('(a+)+b', 'a' * 99)"
        (course / "work/01_first_agent.py").write_text(hang)
        while not started.exists():
            time.sleep(0.02)
        assert "did not finish" not in press("\x03", "quit")
        press("h", "Hint 1 of 3")


def test_a_lesson_that_was_begun_opens_at_its_exercise(course):
    (course / "work").mkdir()
    (course / "work/01_first_agent.py").write_text("total = None", "utf-8")
    with terminal(course) as press:
        press("", "Open work/01_first_agent.py.*0 of 5 checks pass.*quit")


def test_a_broken_demo_is_reported_and_the_keys_still_work(course):
    (course / "lessons/01_first_agent/main.py").write_text("1 / 0", "utf-8")
    with terminal(course) as press:
        press("x", "quit")
        press("d", "ZeroDivisionError.*quit")
        press("c", "checks pass")
