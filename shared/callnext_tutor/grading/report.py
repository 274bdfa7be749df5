"""The class report: who stands where, and what to teach again."""

import statistics
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from callnext._escapes import inert

from ..course import Lesson
from ..screen import counted
from .student import Student, figure, roll_call

MOST_SHOWN = 8


@dataclass(frozen=True)
class Failure:
    """A check, and the students who failed it."""

    lesson: Lesson
    title: str
    private: bool
    names: list[str]
    tried: int
    message: str  # the commonest
    misconceptions: list[str]


def failures(students: list[Student], lesson: Lesson) -> list[Failure]:
    """Only a check that ran can fail: an untouched starter says nothing of what was understood."""
    marks = {student.name: student.marks[lesson] for student in students if lesson in student.marks}
    failed: dict[tuple[bool, str, str], dict[str, str]] = {}
    for name, mark in marks.items():
        for private, verdict in ((False, mark.public), (True, mark.private)):
            for result in verdict.results:
                if result.message:
                    key = (private, result.check, result.title)
                    failed.setdefault(key, {})[name] = result.message
    found = []
    for (private, check, title), messages in failed.items():
        known = [each.misconception for each in lesson.about.mistakes if each.check == check]
        [(commonest, _)] = Counter(messages.values()).most_common(1)
        behind = list(dict.fromkeys(known)) or [lesson.about.misconception]
        found.append(Failure(lesson, title, private, list(messages), len(marks), commonest, behind))
    return found


def report(
    students: list[Student], lessons: list[Lesson], unplaced: list[str], links: dict[str, str]
) -> str:
    """`links` gives each student's feedback file."""
    present = [student for student in students if not student.missing]
    failed = [failure for lesson in lessons for failure in failures(students, lesson)]
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    templates.filters |= {"figure": figure, "counted": counted}
    page = templates.get_template("report.html").render(
        students=students,
        lessons=lessons,
        unplaced=unplaced,
        links=links,
        roll_call=roll_call(students),
        handed_in=len(present),
        median=statistics.median(student.score for student in present),
        means=[statistics.mean(student.points(each) for student in present) for each in lessons],
        failures=sorted(failed, key=lambda failure: -len(failure.names))[:MOST_SHOWN],
    )
    return inert(page)
