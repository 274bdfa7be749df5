"""Find the answers that show a known mistake, by running the mistakes and comparing."""

from collections import defaultdict
from dataclasses import replace

from ..course.lessons import Lesson
from .findings import Symptom, marks_for, symptom
from .marking import Marker
from .student import Student


def diagnose(marker: Marker, students: list[Student]) -> None:
    """Name the misconception in each mark that shows one. No score changes."""

    def run(job: tuple[Lesson, str, str]) -> Symptom | None:
        lesson, _, source = job
        checks, seconds = lesson.folder / "checks.py", 3 * lesson.about.seconds
        return symptom(marker.run(lesson, source.encode(), checks, seconds))

    lessons = marker.assignment.lessons
    jobs = [(lesson, *suspect) for lesson in lessons for suspect in suspects(students, lesson)]
    beliefs = defaultdict(set)
    for (lesson, belief, _), found in zip(jobs, marker.each("Comparing", run, jobs), strict=True):
        if found:
            beliefs[lesson, found].add(belief)
    for (lesson, found), fitting in beliefs.items():
        for student, mark in marks_for(students, lesson):
            # If two beliefs fail alike, the answer does not show which of them the student holds.
            if len(fitting) == 1 and symptom(mark.public) == found:
                student.marks[lesson] = replace(mark, misconception=min(fitting))


def suspects(students: list[Student], lesson: Lesson) -> list[tuple[str, str]]:
    """The belief and the source of each known mistake whose check somebody failed."""
    symptoms = (symptom(mark.public) for _, mark in marks_for(students, lesson))
    checks = {check for found in symptoms if found for check in found[0]}
    solution = lesson.read("solution.py")
    known = [
        (mistake.misconception, solution.replace(mistake.old, mistake.new))
        for mistake in lesson.about.mistakes
        if mistake.check in checks
    ]
    # An answer that fails as the starter does may be unfinished, so the starter is a rival.
    return [*known, ("", lesson.read("starter.py"))] if known else []
