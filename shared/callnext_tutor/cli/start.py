import click

from ..course.steps import steps_of
from ..terminal.desk import Desk
from ..terminal.markdown import prose_rows
from ..terminal.screen import heading, in_terminal, say, show
from .options import lesson_argument, workspace_here


@click.command()
@lesson_argument
def command(lesson: str | None) -> None:
    """Take the course, from where you left off."""
    workspace = workspace_here()
    chosen = workspace.choose(lesson)
    if in_terminal():
        from ..terminal.guide import guide

        guide(workspace, chosen)
        return
    workspace.open(chosen)
    heading(chosen.title)
    show(prose_rows(steps_of(chosen)[0].text.partition("\n\n")[0], chosen))
    say("\nThe steps need a terminal, so here is the lesson's demo.")
    passed = Desk(workspace, chosen).demo()
    heading("What is next")
    say(f"1. Read the page: `make read L={chosen.number}`")
    say(f"2. Edit {workspace.shown(chosen)} in your editor.")
    say(chosen.about.task, indent="   ")
    say(f"3. Check it: `make check L={chosen.number}`. The checks fail at first.")
    raise SystemExit(0 if passed else 1)
