"""The class report: who stands where, and what to teach again."""

import statistics
from collections.abc import Collection
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from callnext._escapes import inert

from ..course.lessons import Lesson
from ..output.blocks import counted
from . import findings
from .student import Student, figure, roll_call

MOST_SHOWN = 8
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
)
TEMPLATES.filters |= {"figure": figure, "counted": counted, "crash": findings.crash_in}


def report(
    students: list[Student],
    lessons: list[Lesson],
    unplaced: list[str],
    links: dict[str, str],
    runs: Collection[str] = (),
) -> str:
    """`links` gives each student's feedback file, and `runs` names the pages of runs."""
    present = [student for student in students if not student.missing]
    failed = [each for lesson in lessons for each in findings.failures(students, lesson)]
    page = TEMPLATES.get_template("report.html").render(
        students=students,
        lessons=lessons,
        unplaced=unplaced,
        links=links,
        runs=runs,
        roll_call=roll_call(students),
        handed_in=len(present),
        median=statistics.median(student.score for student in present),
        means=[statistics.mean(student.points(each) for student in present) for each in lessons],
        misconceptions=findings.commonest(students, lessons),
        failures=sorted(failed, key=lambda each: -len(each.names)),
        crashes=findings.crashes(students, lessons),
        answers=sum(len(student.marks) for student in students),
        most=MOST_SHOWN,
    )
    return inert(page)
