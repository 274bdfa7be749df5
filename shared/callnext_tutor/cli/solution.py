import click

from ..terminal.screen import code, show
from .options import lesson_argument, workspace_here


@click.command()
@lesson_argument
def command(lesson: str | None) -> None:
    """Print the solution. Your own file is left alone."""
    show(code(workspace_here().choose(lesson).read("solution.py")))
