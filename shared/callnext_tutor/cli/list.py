import click

from ..helping import list_lessons
from ..workspace import Workspace


@click.command()
def command() -> None:
    """List the lessons and your progress."""
    workspace = Workspace.here()
    list_lessons(workspace, workspace.choose(None))
