from ..course import Lesson
from ..helping import next_hint
from ..workspace import Workspace
from . import on_a_lesson


@on_a_lesson
def command(workspace: Workspace, lesson: Lesson) -> None:
    """Show the next of three hints."""
    next_hint(workspace, lesson)
