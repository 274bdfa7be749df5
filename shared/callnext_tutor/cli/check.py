import click

from ..terminal.desk import Desk
from .options import lesson_argument, workspace_here


@click.command()
@lesson_argument
def command(lesson: str | None) -> None:
    """Check your answer. Exits with 0 only if all checks pass."""
    workspace = workspace_here()
    desk = Desk(workspace, workspace.choose(lesson))
    outcome, number = desk.check(), desk.lesson.number

    from ..terminal.blocks import draw
    from ..terminal.screen import say

    draw(*desk.verdict(outcome))
    if not outcome.passed:
        say(f"Step through it with `make debug L={number}`, or ask for `make hint L={number}`.")
        raise SystemExit(1)
    say(f"Talk to it with `make chat L={number}`, or try `make quiz L={number}`.")
    if following := workspace.after(desk.lesson):
        say(f"Then go on: `make start L={following.number}`")
