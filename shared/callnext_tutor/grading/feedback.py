"""What a student is told, as plain text."""

from textwrap import indent

from callnext._escapes import inert

from ..course.lessons import Lesson
from .student import Student, figure

SCALE = (
    "Each lesson is worth one point. The starter scores 0 and passing every check scores 1, "
    "so a check that the starter already passes earns nothing, and costs if you break it."
)


def feedback(student: Student, lessons: list[Lesson]) -> str:
    parts = [f"{student.name}: {figure(student.score)} of {len(lessons)}", preface(student)]
    for lesson in lessons:
        title = f"{lesson.title} ({figure(student.points(lesson))} of 1)"
        parts.append(f"{title}\n{indent(on_lesson(student, lesson), '  ')}")
    return "\n\n".join([*parts, "callnext feedback, format 1\n"])


def preface(student: Student) -> str:
    parts = [SCALE]
    if student.doubts:
        parts.append(listed("This score may be wrong, because:", student.doubts))
    if student.notes:
        parts.append(listed("About your files:", student.notes))
    return inert("\n\n".join(parts))


def listed(title: str, lines: list[str]) -> str:
    return "\n- ".join([title, *lines])


def on_lesson(student: Student, lesson: Lesson) -> str:
    if not (mark := student.marks.get(lesson)):
        return inert(student.gap(lesson))
    lines = []
    for result in mark.public.results:
        outcome = "passed" if result.passed else "FAILED" if result.message else "not run"
        lines.append(f"{outcome:<9}{result.title}")
        lines += [indent(result.message, " " * 9)] * bool(result.message)
    if mark.public.problem:
        lines.append(mark.public.problem)
    # Only the count: a title or a message would give the check away.
    if private := mark.private.results:
        lines.append(
            f"Your instructor's own checks: {mark.private.score} of {len(private)} passed."
        )
    return inert("\n".join(lines))
