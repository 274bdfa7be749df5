from ..course import Lesson
from ..screen import say
from ..workspace import Workspace
from . import on_a_lesson


@on_a_lesson
def command(workspace: Workspace, lesson: Lesson) -> None:
    """Start an exercise again. The old file is kept."""
    if backup := workspace.reset(lesson):
        say(f"Your old file is now work/{backup.name}.")
    say(f"{workspace.shown(lesson)} is a fresh starter.")
