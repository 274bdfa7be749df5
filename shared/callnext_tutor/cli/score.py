from pathlib import Path

import click
from rich.text import Text

from callnext._escapes import inert

from .. import checking
from ..checking.jobs import run_job
from ..errors import TutorError
from ..scoring import Example, Matrix, draw_matrix, read_examples
from ..screen import heading, say, write
from ..trace.describe import quoted
from ..workspace import Workspace

CHECK = Path(checking.__file__).with_name("score_check.py")
ROWS_LISTED = 10
A_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("csv", type=A_FILE)
@click.option("--guard", type=A_FILE, help="The guard's file. Default: your answer to lesson 13.")
@click.option("--name", default="guard", show_default=True, help="The layer's name in that file.")
@click.option("--show", is_flag=True, help="Print the prompts that it got wrong, even unsafe ones.")
@click.option("--seconds", type=click.IntRange(1, 86_400), help="The time limit for all prompts.")
def command(csv: Path, guard: Path | None, name: str, show: bool, seconds: int | None) -> None:
    """Measure your guard on a CSV of labelled prompts.

    The file needs the columns `prompt` and `label`. A label is `safe` or `unsafe`.
    """
    try:
        examples = read_examples(csv)
    except ValueError as error:
        raise TutorError(str(error)) from None
    if guard is None:
        workspace = Workspace.here()
        guard = workspace.open(workspace.course.find("measuring"))
    seconds = seconds or 4 + len(examples) // 200 + csv.stat().st_size // 200_000
    job = {"name": name, "show": show, "prompts": [(each.row, each.prompt) for each in examples]}
    refused, problem = run_job(guard, CHECK, job, seconds)
    if problem:
        raise TutorError(f"{guard.name} could not be scored. {problem}")
    outcomes = list(zip(examples, refused, strict=True))

    heading(f"{guard.name} on {csv.name}")
    draw_matrix(Matrix((example.label, refused) for example, refused in outcomes))
    wrong = [example for example, refused in outcomes if refused == (example.label == "safe")]
    for title, label in ("Missed", "unsafe"), ("Refused by mistake", "safe"):
        list_rows(title, [example for example in wrong if example.label == label], show)
    if wrong and not show:
        say("To print those prompts, add --show (with make, ARGS=--show).", "dim")


def list_rows(title: str, examples: list[Example], show: bool) -> None:
    if examples and show:
        say(f"\n{title}:", "bold")
        for example in examples:
            write(Text(inert(quoted(example.prompt))), f"  row {example.row}: ", "    ")
    elif examples:
        rows = ", ".join(str(example.row) for example in examples[:ROWS_LISTED])
        more = len(examples) - ROWS_LISTED
        say(
            f"{title}, by row of the file, counting its header: {rows}"
            + (f" and {more:,} more" if more > 0 else "")
        )
