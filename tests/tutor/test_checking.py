"""Whatever is in a learner's file, the verdict is a plain message and never a pass."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from callnext_tutor.checking.report import report
from callnext_tutor.course.errors import TutorError
from callnext_tutor.hosts import process
from callnext_tutor.hosts.jobs import job_for
from callnext_tutor.terminal.blocks import as_text
from kit import COURSE, judged

LESSON = COURSE.find("3")
SOLUTION = LESSON.read("solution.py")
GUARD = "async def topic_guard(request, call_next):\n    {}\n    yield\n"


def verdict_on(tmp_path, source, encoding="utf-8", seconds=10):
    (path := tmp_path / "mine.py").write_text(source, encoding=encoding, newline="\r\n")
    return process.perform(job_for("check", LESSON, path, seconds=seconds))


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("x = 1\ndef broken(:\n", "line 2: def broken(:"),
        ("import sys\nsys.exit(0)", "sys.exit()"),
        ("import os\nos._exit(0)", "ended the program"),
        ("import nothing_like_this", "No module named"),
        ("", "does not define `topic_guard`"),
        ("def topic_gaurd(): ...", "It has `topic_gaurd`"),
        ("print('All 4 checks pass.')", "does not define"),
        (GUARD.format("raise SystemExit"), "sys.exit()"),
        (GUARD.format("input('Name?')"), "input(), and nobody"),
        (GUARD.format("while True: print('x')"), "keeps printing"),
        (GUARD.format("request.txt"), 'Sent "Who won the match?". Your code raised Attr'),
        (GUARD.format("1 / 0"), "An error cut this check short."),
        (GUARD.format("assert False"), "line 2: assert False"),
        (GUARD.format("yield 'No.'"), "yielded a str"),
        (GUARD.format("call_next('Hi')"), "line 2: call_next('Hi')"),
        (GUARD.format("yield from call_next(request)"), "with `async for`"),
        (GUARD.format("yield 'No.'"), "line 2: yield 'No.'"),
        (GUARD.format("await call_next(request)"), "line 2: await call_next(request)"),
        (GUARD.format("request.text = 'x'"), "request = request.replace(text=...)"),
        (GUARD.format("return 1"), "A bare `return`"),
        ("def f(): 1 / 0\n" + GUARD.format("f()"), "1 / 0\ncalled from line 3: f()"),
        ("def f(): f()\nf()", "RecursionError"),
        (GUARD.format("request.messages[0]['role']"), "Write m.role"),
        (GUARD.format("next(request)"), "is `call_next`"),
        (GUARD.format("from callnext import Refusal; raise Refusal('No')"), "`yield Refusal"),
        (GUARD.format("from callnext import Text; '' + Text('a')"), "update.text"),
        (GUARD.format("request.split()"), "are in request.text"),
        (GUARD.format("'a' in request"), "are in request.text"),
        (GUARD.format("bytearray(3_000_000_000)"), "too much memory"),
    ],
)
def test_broken_files(tmp_path, source, says):
    ends_the_process = any(each in source for each in ("_exit", "input", "while", "bytearray"))
    verdict = verdict_on(tmp_path, source) if ends_the_process else judged(LESSON, source)
    message = " ".join(as_text(report(verdict)).split())
    says = " ".join(says.split())
    assert not verdict.passed and says in message
    assert "Traceback" not in message and "callnext_tutor" not in message


def test_a_file_that_is_not_text_is_named(tmp_path):
    with pytest.raises(TutorError, match=r"mine\.py is not text"):
        verdict_on(tmp_path, "\0\0\0a")


def test_a_failed_check_shows_its_run_with_the_learners_layer_and_prints():
    leaky = SOLUTION.replace("        return\n", "        print('refusing')\n")
    outcome = judged(LESSON, leaky, traced=True)
    shown = as_text(report(outcome))
    assert shown.index("must not reach the model") < shown.index("┌ topic_guard")
    assert '│ › refusing\n       │ ● model (fake)  "OK"\n       └ topic_guard  refused' in shown


def test_prints_are_shown_when_the_checks_pass_too():
    chatty = SOLUTION.replace("    text = ", "    print('got', request.text)\n    text = ")
    shown = as_text(report(judged(LESSON, chatty, traced=True)))
    assert "› got Who won the match?" in shown and "checks pass." in shown


def test_the_line_at_fault_is_given_as_a_number():
    assert judged(LESSON, GUARD.format("1 / 0")).line == 2
    assert judged(LESSON, "x = 1\n\ndef broken(:").line == 3


def is_running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def wait_until(condition):
    give_up = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.02)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_what_the_learners_code_starts_ends_with_the_tutor(course, tmp_path, ending):
    pids = tmp_path / "pids"
    (course / "work").mkdir()
    (course / "work/03_termination.py").write_text(
        "import os, re, subprocess\n"
        "child = subprocess.Popen(['sleep', '99'])\n"
        f"open({str(pids)!r}, 'a').write(f'{{os.getpid()}} {{child.pid}} ')\n"
        + ("re.match('(a+)+b', 'a' * 99)" if ending else SOLUTION)
    )
    command = [sys.executable, "-m", "callnext_tutor", "check", "3"]
    with subprocess.Popen(
        command, cwd=course, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as tutor:
        wait_until(lambda: pids.exists() and pids.read_text())
        if ending:
            os.kill(tutor.pid, ending)
        said = tutor.communicate(timeout=30)[0].decode()
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))
    assert said.strip() == "" if ending else "checks pass" in said


def test_a_hang_is_stopped_at_its_line(tmp_path):
    verdict = verdict_on(tmp_path, GUARD.format("while True: pass"), seconds=1)
    assert "still running" in verdict.problem and "line 2: while True" in verdict.problem


def test_a_hang_that_holds_the_interpreter_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "GRACE", 0.5)
    verdict = verdict_on(tmp_path, "import re\nre.match('(a+)+b', 'a' * 99)", seconds=0.5)
    assert "did not finish" in verdict.problem


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_right_answer_passes_however_it_was_saved(tmp_path, encoding):
    assert verdict_on(tmp_path, f"# Zoë’s answer\n{SOLUTION}\nprint('hi')", encoding).passed


def test_optimised_python_and_live_settings_change_nothing(tmp_path, monkeypatch):
    for name in ("PYTHONOPTIMIZE", "AF_LIVE", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "1")
    probe = "import os\nprint(os.getenv('AF_LIVE'), os.getenv('OPENAI_API_KEY'))\n"
    first = verdict_on(tmp_path, probe + LESSON.read("starter.py")).results[0]
    assert not first.passed and first.printed == "0 None"


def test_a_slip_that_an_except_hides_is_shown():
    lesson = COURSE.find("14")
    answer = lesson.read("solution.py").replace("(self.seconds)", "(self.second)")
    message = judged(lesson, answer).results[0].message
    assert "no attribute 'second'" in message and "timeout(self.second)" in message


def test_a_generator_that_one_check_left_paused_does_not_fail_another():
    lesson = COURSE.find("stopping_early")
    old = 'outcome = "abandoned"'
    outcome = judged(lesson, lesson.read("solution.py").replace(old, f"{old}; yield update"))
    assert [each.passed for each in outcome.results[:5]] == [False, True, True, True, True]
