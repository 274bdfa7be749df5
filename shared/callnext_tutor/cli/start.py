import asyncio

import click

from ..guide import guide, introduce
from ..running import run_demo
from ..screen import heading, in_terminal, say
from ..workspace import Workspace


@click.command()
@click.argument("wanted", metavar="[LESSON]", required=False)
def command(wanted: str | None) -> None:
    """Take the course, from where you left off."""
    workspace = Workspace.here()
    lesson, done = workspace.choose(wanted), workspace.finished()
    if not wanted:
        left_off = workspace.progress().get("current") or ""
        ahead = (each for each in workspace.course.lessons if each.slug >= left_off)
        lesson = next((each for each in ahead if each not in done), lesson)
    if in_terminal():
        asyncio.run(guide(workspace, lesson))
        return
    workspace.open(lesson)
    introduce(lesson)
    say(f"\nHere is the lesson's demo. The page explains it: make read L={lesson.number}")
    failed = run_demo(lesson)
    heading("What is next")
    say(f"1. Read the page: make read L={lesson.number}")
    say(f"2. Edit {workspace.shown(lesson)} in your editor.")
    say(lesson.about.task, indent="   ")
    say(f"3. Check it: make check L={lesson.number}. Red is expected at first.")
    raise SystemExit(failed)
