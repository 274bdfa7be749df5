from .. import helping
from ..course import Lesson
from ..screen import say
from ..workspace import Workspace
from . import on_a_lesson


@on_a_lesson
def command(workspace: Workspace, lesson: Lesson) -> None:
    """Answer a lesson's quiz."""
    for question in lesson.about.quiz:
        letters, answer = helping.pose(question), ""
        while answer not in tuple(letters):
            try:
                answer = input(f"Your answer ({', '.join(letters)}): ").strip().lower()
            except EOFError:
                say()
                break
        else:
            helping.mark(question, answer)
