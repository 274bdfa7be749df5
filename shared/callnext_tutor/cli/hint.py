import click

from ..terminal.blocks import draw
from ..terminal.desk import Desk
from .options import lesson_argument, workspace_here


@click.command()
@lesson_argument
def command(lesson: str | None) -> None:
    """Show the next of three hints."""
    workspace = workspace_here()
    draw(*Desk(workspace, workspace.choose(lesson)).next_hint())
