import click

from ..terminal.contents import contents
from ..terminal.screen import show
from .options import workspace_here


@click.command()
def command() -> None:
    """List the lessons and your progress."""
    workspace = workspace_here()
    show(contents(workspace, workspace.choose(None)))
