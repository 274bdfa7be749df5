from pathlib import Path

import click

from .. import capstone
from ..capstone.traffic import DEFAULT_SEED, traffic
from ..checking.jobs import run_job
from ..errors import TutorError
from ..reading import print_lines
from ..screen import console
from ..workspace import Workspace

CHECK = Path(capstone.__file__).with_name("day_check.py")


@click.command()
@click.option("--seed", envvar="CALLNEXT_SEED", help="Any word. Each gives other traffic.")
@click.option("--case", type=int, help="Replay the case with this number as a trace.")
def command(seed: str | None, case: int | None) -> None:
    """Score your capstone on a day of traffic.

    Exits with 0 only if the day, or the one case, went well.
    """
    workspace, seed = Workspace.here(), seed or DEFAULT_SEED
    lesson, cases = workspace.course.find("capstone"), len(traffic(seed))
    if case is not None and not 1 <= case <= cases:
        raise TutorError(f"There is no case {case}. A day has cases 1 to {cases}.")
    job = {"name": workspace.shown(lesson), "seed": seed, "case": case, "width": console.width}
    shown, problem = run_job(workspace.open(lesson), CHECK, job, lesson.about.seconds)
    print_lines(shown["screen"].splitlines() if shown else [])
    if problem:
        raise TutorError(f"{job['name']} did not get through the day. {problem}")
    raise SystemExit(0 if shown["passed"] else 1)
