from pathlib import Path

import click

from ..grading.assignment import Assignment, on_an_assignment
from ..grading.gradescope import autograder
from ..grading.marking import Marker, cores
from ..grading.saving import save_zip
from ..hosts import extras
from ..hosts.sandbox import no_sandbox
from ..output.blocks import counted
from ..terminal.screen import say
from .options import out_option


@click.command()
@out_option("autograder.zip", "The zip to write.")
@on_an_assignment
def command(assignment: Assignment, out: Path) -> None:
    """Build an autograder to upload to Gradescope."""
    extras.require_for(*assignment.lessons)
    # With no students, only the course's own code runs. A broken private check shows up now.
    Marker(assignment, no_sandbox, cores()).mark([])
    save_zip(out, "autograder", autograder(assignment))
    points = counted(len(assignment.lessons), "point")
    say(f"Wrote {out}. Upload it to a programming assignment whose autograder is worth {points}.")
    say("It holds the solutions and any private checks, so keep it from students.")
