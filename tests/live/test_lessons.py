"""Every demo runs to its end on a real model, whatever it answers."""

import subprocess
import sys
from pathlib import Path

import pytest

from callnext_tutor.course.lessons import Course
from callnext_tutor.play.recordings import count_calls, most_calls, record

COURSE = Course(Path(__file__).parents[2])


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.slug)
def test_the_demo_runs(lesson, live):
    """A demo exits with 1 if a call to its live model failed."""
    command = [sys.executable, "-X", "utf8", lesson.folder / "main.py"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    if "model (" in done.stdout and count_calls(lesson):
        assert f"({live.label})" in " ".join(done.stdout.split())


def test_a_fresh_recording_replays(live, tmp_path):
    """`record` keeps a recording only once it has replayed it."""
    path = tmp_path / "demo.yaml"
    assert record(COURSE.find("termination"), live, path, most_calls(1)) == 1
    assert "Seattle" in path.read_text(encoding="utf-8")
