"""Whatever is in a learner's file, the verdict is a plain message and never a pass."""

from pathlib import Path

import pytest

from callnext_tutor.checking.judge import judge

LESSON = Path(__file__).parents[2] / "lessons/03_termination"
SOLUTION = (LESSON / "solution.py").read_text("utf-8")
GUARD = "async def topic_guard(request, call_next):\n    {}\n    yield\n"


def verdict_on(tmp_path, source, encoding="utf-8", seconds=10):
    (path := tmp_path / "mine.py").write_text(source, encoding=encoding, newline="\r\n")
    return judge(path, LESSON / "checks.py", seconds)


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
        ("\0\0", "not text"),
    ],
)
def test_broken_files(tmp_path, source, says):
    verdict = verdict_on(tmp_path, source)
    message = verdict.problem or verdict.results[0].message
    assert not verdict.passed and says in message
    assert "Traceback" not in message and "callnext_tutor" not in message


def test_a_hang_is_stopped_at_its_line(tmp_path):
    verdict = verdict_on(tmp_path, GUARD.format("while True: pass"), seconds=1)
    assert "still running" in verdict.problem and "line 2: while True" in verdict.problem


def test_a_hang_that_holds_the_interpreter_is_stopped(tmp_path):
    verdict = verdict_on(tmp_path, "import re\nre.match('(a+)+b', 'a' * 99)", seconds=0.5)
    assert "did not finish" in verdict.problem


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_right_answer_passes_however_it_was_saved(tmp_path, encoding):
    assert verdict_on(tmp_path, f"# Zoë’s answer\n{SOLUTION}\nprint('hi')", encoding).passed


def test_optimised_python_and_live_settings_change_nothing(tmp_path, monkeypatch):
    for name in ("PYTHONOPTIMIZE", "AF_LIVE", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "1")
    probe = "import os\nprint(os.getenv('AF_LIVE'), os.getenv('OPENAI_API_KEY'))\n"
    first = verdict_on(tmp_path, probe + (LESSON / "starter.py").read_text("utf-8")).results[0]
    assert not first.passed and first.printed == "0 None\n"


def test_a_slip_that_an_except_hides_is_shown(tmp_path):
    lesson = LESSON.with_name("14_judges")
    answer = (lesson / "solution.py").read_text("utf-8").replace("(self.seconds)", "(self.second)")
    (path := tmp_path / "answer.py").write_text(answer, "utf-8")
    message = judge(path, lesson / "checks.py", 10).results[0].message
    assert "no attribute 'second'" in message and "timeout(self.second)" in message
