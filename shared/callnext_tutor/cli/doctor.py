import asyncio
import os
import platform
from importlib import metadata
from pathlib import Path

import click

from callnext import ModelError, collect
from callnext.models import LiveModel, recorded_model
from callnext.models.settings import is_live, overlap, provider_from, read_dotenv, read_settings
from callnext.testing import request_for
from callnext.usage import metered

from ..course.lessons import Course
from ..hosts import extras
from ..output.blocks import counted, ticked
from ..play.models import recording_path
from ..terminal.blocks import draw
from ..terminal.screen import say

ROOM_TO_REASON = 2000  # tokens; a reasoning model spends some before its first word


@click.command()
def command() -> None:
    """Check the set-up, and say which model would answer. With AF_LIVE=1, makes one call."""
    course, healthy = Course.here(), True
    report(f"Python {platform.python_version()} on {platform.system()}.")
    for examine in (install, dotenv, model):
        try:
            report(examine(course))
        except (ValueError, ModelError) as problem:
            report(str(problem), good=False)
            healthy = False
            if examine is dotenv:
                break  # which model would answer depends on it
    raise SystemExit(0 if healthy else 1)


def report(finding: str, good: bool = True) -> None:
    draw(ticked(good, finding))


def install(course: Course) -> str:
    if missing := extras.missing(extras.requirements("")):
        fix = "See docs/setup.md for how to install them again."
        raise ValueError(f"Not installed: {', '.join(missing)}.\n{fix}")
    return (
        f"callnext {metadata.version('callnext')}, with {counted(len(course.lessons), 'lesson')}."
    )


def dotenv(course: Course) -> str:
    """Names only: a value may be a key."""
    path = course.root / ".env"
    if not path.is_file():
        if path.with_name(".env.txt").exists():
            raise ValueError("There is a .env.txt, which is not read. Rename it to .env.")
        return "There is no .env. Only a live model needs one."
    return f".env sets {', '.join(read_dotenv(path)) or 'nothing that callnext reads'}."


def model(course: Course) -> str:
    settings = read_settings(course.root)
    if not is_live(settings):
        where = "off in the shell, which wins over .env" if "AF_LIVE" in os.environ else "not on"
        return f"AF_LIVE is {where}, so no real model is called.\n{offline(course)}"
    live = LiveModel(provider_from(settings))
    shell = [name for name, value in settings.items() if os.environ.get(name, "").strip() == value]
    report(f"AF_LIVE is on, so {live.provider.model} at {live.provider.host} answers.")
    for note in (overlap(settings), shell and f"Set in the shell: {', '.join(shell)}."):
        if note:
            say(note, indent="  ")
    # Some models answer plain text and yet reject a request with tools, which many demos need.
    request = request_for("Say OK.", model=live, max_output_tokens=ROOM_TO_REASON)
    response = asyncio.run(collect(metered(request.replace(tools=[get_time]))))
    used = counted(response.usage.total_tokens, "token")
    note = f"\nThe model did not finish: {response.stop_reason}." if response.stop_reason else ""
    return f"One small call worked, with a tool on offer, and used {used}.{note}"


def get_time(city: str) -> str:
    """Get the time in a city."""
    return "12:00"


def offline(course: Course) -> str:
    paths = [recording_path(course.root, lesson.slug) for lesson in course.lessons]
    labels = [label_of(path) for path in paths if path.is_file()]
    if not labels:
        return "The scripted model answers. Only lesson 07's demo replays a recording."
    return (
        f"recordings/ answers {counted(len(labels), 'demo')} ({', '.join(sorted(set(labels)))}). "
        "The scripted model answers the rest, and chat."
    )


def label_of(path: Path) -> str:
    replay = recorded_model(path)
    if not isinstance(replay, LiveModel):
        raise ValueError(replay.problem)
    return replay.label
