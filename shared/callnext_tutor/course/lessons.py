"""The course folder and its lessons, found by listing `lessons/`."""

import os
import tomllib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from .errors import TutorError


@dataclass(frozen=True)
class Option:
    text: str
    why: str


@dataclass(frozen=True)
class Question:
    question: str
    options: list[Option]
    answer: int  # counted from 1
    code: str = ""  # if there is any, the right option is what it prints


@dataclass(frozen=True)
class Mistake:
    """A wrong answer: the solution with `old` replaced by `new`. `check` must catch it."""

    misconception: str
    check: str
    old: str
    new: str


@dataclass(frozen=True)
class About:
    """What lesson.toml says."""

    title: str
    minutes: int
    task: str
    hints: list[str]
    misconception: str
    ask_the_room: str
    quiz: list[Question] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    extra: str = ""  # optional dependencies, installed on first use
    seconds: float = 4  # for all the checks together


@dataclass(frozen=True)
class Lesson:
    folder: Path

    @property
    def slug(self) -> str:
        return self.folder.name

    @property
    def number(self) -> int:
        return int(self.slug.partition("_")[0])

    @property
    def name(self) -> str:
        return self.slug.partition("_")[2]

    @property
    def title(self) -> str:
        return f"Lesson {self.number:02}: {self.about.title}"

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8-sig")

    @cached_property
    def about(self) -> About:
        try:
            data = tomllib.loads(self.read("lesson.toml"))
            for question in data.get("quiz", []):
                question["options"] = [Option(**option) for option in question["options"]]
            data["quiz"] = [Question(**question) for question in data.get("quiz", [])]
            data["mistakes"] = [Mistake(**mistake) for mistake in data.get("mistakes", [])]
            return About(**data)
        except (ValueError, TypeError, KeyError) as error:
            raise TutorError(f"lessons/{self.slug}/lesson.toml cannot be read: {error}") from None


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def here(cls) -> "Course":
        """The course that start.py belongs to, or else the one around the working directory."""
        start = Path(os.environ.get("CALLNEXT_COURSE") or Path.cwd())
        for folder in (start, *start.parents):
            if (course := cls(folder)).lessons:
                return course
        raise TutorError(
            "There is no course in this folder. Go to yours, or lay one out: callnext init DIR"
        )

    @cached_property
    def lessons(self) -> list[Lesson]:
        found = self.root.glob("lessons/[0-9][0-9]_*/lesson.toml")
        return [Lesson(path.parent) for path in sorted(found)]

    def find(self, wanted: str) -> Lesson:
        """The lesson called 3, 03, termination or 03_termination."""
        key = Path(wanted.strip()).stem.lower().replace("-", "_")
        names = {name: each for each in self.lessons for name in (each.slug, each.name)}
        numbers = {
            name: each for each in self.lessons for name in (each.slug[:2], f"{each.number}")
        }
        if found := (names | numbers).get(key):
            return found
        if key.isdecimal():
            nearest = min(self.lessons, key=lambda each: abs(each.number - float(key)))
        else:
            from difflib import get_close_matches

            close = [name for name in names if key in name] or get_close_matches(key, names, 1, 0)
            nearest = names[close[0]]
        raise TutorError(
            f'There is no lesson "{wanted}". The nearest is {nearest.slug}. See them all: make list'
        )
