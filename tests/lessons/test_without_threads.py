"""The engine needs no thread and no process, so a browser can host it."""

import subprocess
import sys

from kit import ROOT

PROGRAM = """
import sys, _thread, threading

def forbid(event, arguments):
    if event.startswith(("_thread.start", "subprocess.", "os.fork", "os.posix_spawn", "os.exec")):
        raise RuntimeError(f"{event} is forbidden")

sys.addaudithook(forbid)
sys.path.insert(0, "tests")
import asyncio
from callnext import _threads
from kit import COURSE, judged, performed

async def inline(function, /, *arguments, **named):
    return function(*arguments, **named)

_threads.AVAILABLE, asyncio.to_thread = False, inline  # as a host with no threads sets them
for lesson in COURSE.lessons:
    if not lesson.about.sockets:
        demo = performed("demo", lesson)
        assert demo.blocks and not demo.problem, (lesson.slug, demo.problem)
        assert judged(lesson, lesson.read("solution.py")).passed, lesson.slug
        starter = judged(lesson, lesson.read("starter.py"), traced=True)
        assert not starter.passed and "forbidden" not in repr((starter, demo)), lesson.slug
        print(lesson.slug)
"""


def test_every_lesson_that_needs_no_socket_runs_with_threads_and_processes_forbidden():
    command = [sys.executable, "-c", PROGRAM]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr.strip()) == (0, "")
    assert len(done.stdout.split()) >= 26
