from pathlib import Path

import click

from ..course.errors import TutorError
from ..grading.assignment import Assignment, on_an_assignment
from ..grading.canvas import read_gradebook
from ..grading.diagnosis import diagnose
from ..grading.findings import commonest
from ..grading.handins import collect
from ..grading.marking import Marker, cores
from ..grading.report import MOST_SHOWN
from ..grading.results import results
from ..grading.runs import run_pages
from ..grading.saving import save
from ..grading.student import Student, roll_call
from ..hosts import extras, sandbox
from ..output.blocks import counted
from ..terminal.screen import say
from .options import out_option


@click.command()
@click.argument("source", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@out_option("grades", "Where the results go.")
@on_an_assignment
@click.option(
    "--gradebook",
    "export",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Canvas's gradebook export, to get a file that Canvas imports.",
)
@click.option("--assignment", "column", metavar="NAME", help="The gradebook's column to fill.")
@click.option("--no-sandbox", is_flag=True, help="Run the students' code with all your rights.")
def command(
    assignment: Assignment,
    source: Path,
    out: Path,
    export: Path | None,
    column: str | None,
    no_sandbox: bool,
) -> None:
    """Grade a folder of hand-ins, Canvas's download, or one hand-in."""
    if out.resolve() == source.resolve():
        raise TutorError("The results need a folder of their own. Name another with --out.")
    if column and not export:
        raise TutorError("--assignment names a column of the gradebook, so give --gradebook too.")
    if export and not assignment.listed:
        raise TutorError(
            "--gradebook needs --lessons, because the assignment's points are shared among the "
            "lessons. List the ones that you set, such as: --lessons 1-3"
        )
    gradebook = read_gradebook(export, column) if export else None
    private = [path.parent for path in assignment.private.values()]
    students, unplaced = collect(source, assignment, gradebook, [out, export or out, *private])
    if gradebook:
        require_answers(students, assignment)
    chosen = sandbox.no_sandbox if no_sandbox else sandbox.working(sandbox.bubblewrap)
    extras.require_for(*assignment.lessons)
    out.mkdir(parents=True, exist_ok=True)  # if this fails, let it be before the long wait
    marker = Marker(assignment, chosen, cores())
    marker.mark(students)
    diagnose(marker, students)
    runs = run_pages(marker, commonest(students, assignment.lessons)[:MOST_SHOWN])
    backups, earlier = save(out, results(students, assignment.lessons, unplaced, gradebook, runs))

    handed_in = counted(sum(not student.missing for student in students), "hand-in")
    say(f"Graded {handed_in} on {counted(len(assignment.lessons), 'lesson')}.", "strong")
    point_out(students, unplaced)
    for backup in backups:
        say(f"A file of yours was in the way. It is now {backup}")
    if earlier:
        more = f" and {len(earlier) - 5} more" * (len(earlier) > 5)
        say(f"From an earlier run, and not updated: {'; '.join(earlier[:5])}{more}", "note")
    if gradebook:
        final = counted(sum(student.status == "graded" for student in students), "grade")
        say(
            f'Import {out / "canvas.csv"} into Canvas. It has {final} for "{gradebook.header[-1]}" '
            "and leaves out whoever is missing, is excused or needs a look."
        )
        each = gradebook.points / len(assignment.lessons)
        say(f"Each lesson is worth {each:.4g} of the assignment's {gradebook.points:g} points.")
    say(f"Open {out / 'report.html'}. Beside it are grades.csv and each student's feedback.")


def require_answers(students: list[Student], assignment: Assignment) -> None:
    """A lesson that was never set would lower every grade in the class."""
    answered = {lesson for student in students for lesson in student.answers}
    if slugs := [lesson.slug for lesson in assignment.lessons if lesson not in answered]:
        raise TutorError(
            f"Nothing was graded, because nobody answered {', '.join(slugs)}. Give --lessons only "
            "the lessons that you set. If the list is right, grade the whole class together, "
            "or grade without --gradebook."
        )


def point_out(students: list[Student], unplaced: list[str]) -> None:
    groups = roll_call(students) | {"Not a student's zip or folder, so not graded": unplaced}
    for title, names in groups.items():
        if names:
            say(f"{title}: {'; '.join(names)}")
    if held := [student for student in students if student.doubts]:
        say("These scores need a look before they are final:", "note")
        for student in held:
            more = f" ({len(student.doubts) - 1} more in the report)" * (len(student.doubts) > 1)
            say(f"{student.name}: {student.doubts[0][:300]}{more}", indent="  ")
