import click

from ..terminal.markdown import prose_rows
from ..terminal.screen import console, in_terminal, show
from .options import lesson_argument, workspace_here


@click.command()
@lesson_argument
def command(lesson: str | None) -> None:
    """Show a lesson's page."""
    workspace = workspace_here()
    workspace.open(chosen := workspace.choose(lesson))
    rows = prose_rows(chosen.read("README.md"), chosen)
    if not in_terminal():
        show(rows)
        return
    with console.capture() as capture:
        show(rows)
    click.echo_via_pager(capture.get())
