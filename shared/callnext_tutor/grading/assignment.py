"""What is being graded: which lessons, with which private checks and capstone seed."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from ..course.errors import TutorError
from ..course.lessons import Course, Lesson
from .archives import is_clutter


@dataclass(frozen=True)
class Assignment:
    course: Course
    lessons: list[Lesson]
    private: dict[Lesson, Path] = field(default_factory=dict)
    seed: str | None = None
    listed: bool = False  # whether the instructor named the lessons

    @classmethod
    def of(
        cls, course: Course, lessons: str | None, private: Path | None, seed: str | None
    ) -> "Assignment":
        chosen = pick(course, lessons) if lessons else list(filter(is_graded, course.lessons))
        checks = private_checks(course, private) if private else {}
        return cls(course, chosen, checks, seed, listed=bool(lessons))

    def settings(self, lesson: Lesson) -> dict[str, str]:
        """Only a lesson that needs the seed gets it, since an answer can print what it is given."""
        return {"CALLNEXT_SEED": self.seed} if self.seed and lesson.about.seeded else {}


def is_graded(lesson: Lesson) -> bool:
    return lesson.about.graded


def pick(course: Course, wanted: str) -> list[Lesson]:
    """The lessons in a list such as "1-6,9,capstone". A range skips ungraded ones inside it."""
    chosen = set()
    for part in filter(None, re.split(r"[,\s]+", re.sub(r"\s*[-–]\s*", "-", wanted))):
        ends = part.split("-") if re.fullmatch(r"\d+-\d+", part) else [part]
        numbers = [course.find(end).number for end in ends]
        between = [each for each in course.lessons if min(numbers) < each.number < max(numbers)]
        chosen |= {*numbers, *(each.number for each in between if is_graded(each))}
    if not chosen:
        raise TutorError("--lessons names no lesson. It takes a list such as 1-6,9,capstone.")
    return [lesson for lesson in course.lessons if lesson.number in chosen]


def private_checks(course: Course, folder: Path) -> dict[Lesson, Path]:
    names = {f"{lesson.slug}.py": lesson for lesson in course.lessons}
    paths = [path for path in sorted(folder.iterdir()) if not is_clutter(path.name)]
    strays = [path.name for path in paths if path.name not in names]
    if strays or not paths:
        raise TutorError(
            f"{folder} must hold private checks named for lessons, such as {min(names)}. "
            f"It has {', '.join(strays) or 'nothing'}."
        )
    return {names[path.name]: path for path in paths}


def on_an_assignment(action: Callable[..., None]) -> Callable[..., None]:
    """The options that `grade` and `gradescope` share, handed over as one Assignment."""

    @click.option("--lessons", metavar="LIST", help="Only these, such as 1-6,9,capstone.")
    @click.option(
        "--private",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder of your own checks, one file a lesson.",
    )
    @click.option("--seed", envvar="CALLNEXT_SEED", help="Any word, for other capstone traffic.")
    @functools.wraps(action)
    def command(lessons: str | None, private: Path | None, seed: str | None, **rest: Any) -> None:
        action(Assignment.of(Course.here(), lessons, private, seed), **rest)

    return command
