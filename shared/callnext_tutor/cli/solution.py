from ..course import Lesson
from ..screen import code
from ..workspace import Workspace
from . import on_a_lesson


@on_a_lesson
def command(workspace: Workspace, lesson: Lesson) -> None:
    """Print the solution. Your own file is left alone."""
    code(lesson.read("solution.py"))
