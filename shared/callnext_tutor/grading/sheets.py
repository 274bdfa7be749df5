"""The CSV files. A spreadsheet must never take a student's words for a formula."""

import csv
import io
import re
from collections.abc import Iterable

from callnext._escapes import inert

from ..course.lessons import Lesson
from .student import Student, figure

# At the start of a cell, and wherever a spreadsheet set to other separators would start one.
FORMULA = re.compile(r"(^|[;\t\n])(?=[ \"]*[=+\-@＝＋－＠])")


def sheet(rows: Iterable[list[str]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([FORMULA.sub(r"\1'", inert(cell)) for cell in row] for row in rows)
    return out.getvalue()


def grades(students: list[Student], lessons: list[Lesson]) -> str:
    slugs = [lesson.slug for lesson in lessons]
    rows = [["student", "score", "max_score", "status", "late", *slugs, "notes", "format"]]
    for student in students:
        total = [student.name, figure(student.score), str(len(lessons))]
        points = [figure(student.points(lesson)) for lesson in lessons]
        notes = " ".join(student.doubts + student.notes)[:30_000]  # the most that a cell holds
        rows.append([*total, student.status, "late" * student.late, *points, notes, "1"])
    return "\ufeff" + sheet(rows)  # without the mark, Excel garbles accents
