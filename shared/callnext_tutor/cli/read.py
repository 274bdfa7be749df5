import click

from ..course import Lesson
from ..reading import print_lines, rendered
from ..screen import in_terminal
from ..workspace import Workspace
from . import on_a_lesson


@on_a_lesson
def command(workspace: Workspace, lesson: Lesson) -> None:
    """Show a lesson's page."""
    workspace.open(lesson)
    lines = rendered(lesson.read("README.md"), lesson)
    if in_terminal():
        click.echo_via_pager("\n".join(lines))
    else:
        print_lines(lines)
