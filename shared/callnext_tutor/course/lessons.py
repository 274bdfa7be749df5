"""The course folder and its lessons, found by listing `lessons/`."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .about import About, parse_about
from .errors import TutorError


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

    def starter(self, step: str = "") -> Path:
        return self.folder / (f"steps/{step}.py" if step else "starter.py")

    def starter_text(self, step: str = "") -> str:
        return self.starter(step).read_text(encoding="utf-8-sig")

    @cached_property
    def about(self) -> About:
        try:
            return parse_about(self.read("lesson.toml"))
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
            "There is no course in this folder. Go to yours, or lay one out: `callnext init DIR`"
        )

    @cached_property
    def lessons(self) -> list[Lesson]:
        found = self.root.glob("lessons/[0-9][0-9]_*/lesson.toml")
        return [Lesson(path.parent) for path in sorted(found)]

    def find(self, wanted: str) -> Lesson:
        """The lesson with this number, name or folder."""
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
            f'There is no lesson "{wanted}". The nearest is {nearest.slug}. '
            "See them all: `make list`"
        )
