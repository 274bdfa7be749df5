import click

from ..terminal.screen import say
from .options import lesson_argument, workspace_here


@click.command()
@lesson_argument
def command(lesson: str | None) -> None:
    """Start an exercise again. The old file is kept."""
    workspace = workspace_here()
    if backup := workspace.reset(chosen := workspace.choose(lesson)):
        say(f"Your old file is now work/{backup.name}.")
    say(f"{workspace.shown(chosen)} is a fresh starter.")
