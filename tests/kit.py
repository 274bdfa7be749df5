"""Run the engine's jobs from a test."""

from pathlib import Path

from callnext_tutor.course.lessons import Course
from callnext_tutor.output.messages import Job, Outcome
from callnext_tutor.output.wire import decode, encode
from callnext_tutor.play.engine import Engine

ROOT = Path(__file__).parents[1]
COURSE = Course(ROOT)


def end():
    raise SystemExit


def performed(do, lesson, source="", text="", path="", **more):
    """In this process, which is quick but cannot end a hang. Of several texts, the last counts."""
    messages, path = [], path or f"work/{lesson.slug}.py"
    engine = Engine(lambda message: messages.append(decode(encode(message))), end)
    for each in [text] if isinstance(text, str) else text:
        messages.clear()
        engine.perform(Job(do, str(lesson.folder), path, source, text=each, **more))
    return Outcome.of(messages)


def judged(lesson, source, traced=False, **more):
    return performed("check", lesson, source, traced=traced, **more)
