"""Count a demo's model calls, and record them."""

import json
import runpy
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from callnext import ModelError, Next, Request, Updates, label_of
from callnext.models import LiveModel, ScriptedModel, chat, recorded_model, recording
from callnext.models.scripted import Script

from ..course.lessons import Lesson
from ..course.loading import use_folder
from ..output.channel import Host, connected, printing_to
from .models import answered_by


@dataclass
class Counted:
    """Counts different requests, since a recording pays for a repeated one only once."""

    model: Next
    limit: int | None = None
    asked: set[str] = field(default_factory=set)

    @property
    def label(self) -> str:
        return label_of(self.model)

    def __call__(self, request: Request) -> Updates:
        self.asked.add(json.dumps(chat.body(request)))
        self.check()
        return self.model(request)

    def check(self) -> None:
        if self.limit is not None and len(self.asked) > self.limit:
            raise ModelError(f"The model wanted more than {self.limit} calls. Try another model.")


def most_calls(expected: int) -> int:
    """Where recording gives up. A real model decides for itself how often to ask for tools."""
    return 3 * expected + 2


def count_calls(lesson: Lesson) -> int:
    """How many calls the demo makes when the scripted model answers."""
    if "demo_model" not in lesson.read("main.py"):
        return 0
    asked: set[str] = set()
    run_unseen(lesson, lambda script: Counted(ScriptedModel(script), asked=asked))
    return len(asked)


def record(lesson: Lesson, live: LiveModel, path: Path, limit: int) -> int:
    """Run the demo on `live`, and replace `path` if that replays. Returns the calls made."""
    fresh = path.with_suffix(".new")
    try:
        with recording(fresh, live) as model:
            counted = Counted(model, limit)
            run(lesson, lambda script: counted)
            counted.check()
        replay = recorded_model(fresh)
        run_unseen(lesson, lambda script: replay)
        if replay.failure is not None:
            raise ModelError("The demo asked for something else when it was replayed.")
        fresh.replace(path)
    finally:
        fresh.unlink(missing_ok=True)
    return len(counted.asked)


def run(lesson: Lesson, choose: Callable[[Script], Next]) -> None:
    use_folder(lesson.folder)
    with answered_by(choose):
        runpy.run_path(str(lesson.folder / "main.py"), run_name="__main__")


def run_unseen(lesson: Lesson, choose: Callable[[Script], Next]) -> None:
    with connected(Host(lambda message: None)), printing_to(lambda text: None):
        run(lesson, choose)
