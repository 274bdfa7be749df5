from ..checking import verdicts
from ..course import Lesson
from ..screen import say
from ..workspace import Workspace
from . import on_a_lesson


@on_a_lesson
def command(workspace: Workspace, lesson: Lesson) -> int:
    """Check your answer. Exits with 0 only if all checks pass."""
    verdict, name = verdicts.check(workspace, lesson), workspace.shown(lesson)
    verdicts.draw(verdict, name)
    if not verdict.passed:
        say(f"Edit {name} and check again. For a nudge: make hint L={lesson.number}")
        return 1
    say(f"Try the quiz: make quiz L={lesson.number}")
    if following := workspace.after(lesson):
        say(f"Then go on: make start L={following.number}")
    return 0
