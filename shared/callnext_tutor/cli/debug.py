import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from ..hosts.jobs import job_for
from ..output.replay import Replay
from ..terminal.desk import Desk
from .options import A_FILE, lesson_argument, workspace_here


@click.command()
@lesson_argument
@click.option("--prompt", help="The prompt to send. With no terminal, it is read from the input.")
@click.option("--demo", is_flag=True, help="Step through the demo's agent, and not your file.")
@click.option("--file", type=A_FILE, help="Step through a script of your own.")
def command(lesson: str | None, prompt: str | None, demo: bool, file: Path | None) -> None:
    """Step through one run of your code, forwards and back.

    With no prompt, the run is that of your first failing check.
    """
    workspace = workspace_here()
    desk = Desk(workspace, workspace.choose(lesson))
    if prompt is None and not file and not sys.stdin.isatty():
        prompt = sys.stdin.readline().strip()
    if file:
        outcome = desk.replay(partial(job_for, "script", desk.lesson, file))
    elif demo:
        text = prompt or next(iter(desk.lesson.about.prompts), "Hello")
        outcome = desk.replay(
            partial(job_for, "chat", desk.lesson, text=text, demo=True), live=True
        )
    elif prompt:
        outcome = desk.replay(partial(desk.job, "chat", text=prompt), live=True)
    else:
        outcome = desk.replay(partial(desk.job, "check"))
    assert outcome.replay is not None
    step_through(outcome.replay)

    from ..terminal.blocks import draw
    from ..terminal.screen import say

    say()
    draw(*outcome.blocks)


def step_through(replay: Replay) -> None:
    from ..terminal import debugger
    from ..terminal.screen import in_terminal

    if not in_terminal():
        debugger.print_every_moment(replay)
        return
    from ..terminal.keyboard import listening

    with listening() as keyboard, suppress(KeyboardInterrupt):
        debugger.debug(replay, keyboard.next)
