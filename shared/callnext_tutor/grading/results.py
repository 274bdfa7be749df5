"""The files that grading a class leaves behind, by their names in the output folder."""

import re
import sys
from itertools import count

from ..course.lessons import Lesson
from . import sheets
from .canvas import Gradebook
from .feedback import feedback
from .report import report
from .student import Student


def results(
    students: list[Student],
    lessons: list[Lesson],
    unplaced: list[str],
    gradebook: Gradebook | None,
    runs: dict[str, str],
) -> dict[str, str]:
    present = [student for student in students if not student.missing]
    links = feedback_names(present)
    files = {links[student.name]: feedback(student, lessons) for student in present}
    files["grades.csv"] = sheets.grades(students, lessons)
    files["report.html"] = report(students, lessons, unplaced, links, runs)
    if gradebook:
        files["canvas.csv"] = sheets.sheet(gradebook.filled(students, len(lessons)))
    return files | runs


def feedback_names(students: list[Student]) -> dict[str, str]:
    """A name for each that any file system takes, and that differs in more than letter case."""
    names, taken, encoding = {}, set(), sys.getfilesystemencoding()
    for student in students:
        name = student.name.encode(encoding, "ignore").decode(encoding)
        stem = re.sub(r'[\\/:*?"<>|,]', "", name)[:60].strip(" .-") or "student"
        tries = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        free = next(each for each in tries if each.casefold() not in taken)
        taken.add(free.casefold())
        names[student.name] = f"feedback/{free}.txt"
    return names
