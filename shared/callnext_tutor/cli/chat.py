import click

from ..terminal.chat import chat
from ..terminal.desk import Desk
from .debug import step_through
from .options import lesson_argument, workspace_here


@click.command()
@lesson_argument
@click.option("--demo", is_flag=True, help="Talk to the demo's agent, and not to your file.")
def command(lesson: str | None, demo: bool) -> None:
    """Send your own prompts through your own code."""
    workspace = workspace_here()
    chat(Desk(workspace, workspace.choose(lesson)), demo, step_through)
