"""The class report: who stands where, and what to teach again."""

import statistics
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from callnext._escapes import inert

from ..course.lessons import Lesson
from ..output.blocks import counted
from . import findings
from .student import Student, figure, roll_call

MOST_SHOWN = 8


def report(
    students: list[Student], lessons: list[Lesson], unplaced: list[str], links: dict[str, str]
) -> str:
    """`links` gives each student's feedback file."""
    present = [student for student in students if not student.missing]
    beliefs = [each for lesson in lessons for each in findings.misconceptions(students, lesson)]
    failed = [each for lesson in lessons for each in findings.failures(students, lesson)]
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    templates.filters |= {"figure": figure, "counted": counted, "crash": findings.crash_in}
    page = templates.get_template("report.html").render(
        students=students,
        lessons=lessons,
        unplaced=unplaced,
        links=links,
        roll_call=roll_call(students),
        handed_in=len(present),
        median=statistics.median(student.score for student in present),
        means=[statistics.mean(student.points(each) for student in present) for each in lessons],
        misconceptions=sorted(beliefs, key=lambda each: -len(each.names)),
        failures=sorted(failed, key=lambda each: -len(each.names)),
        crashes=findings.crashes(students, lessons),
        answers=sum(len(student.marks) for student in students),
        most=MOST_SHOWN,
    )
    return inert(page)
