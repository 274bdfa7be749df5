"""What the answers to a lesson show: crashes, known mistakes and other failed checks."""

import io
import re
import tokenize
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from callnext.files import decode

from ..course.lessons import Lesson
from ..output.messages import Outcome, Result
from .student import Mark, Student

# How the checks' messages begin when the code lacks what a check calls.
UNWRITTEN = ("Your file does not define", "This part is still to be")
QUOTED_LINE = re.compile(r"\n(called from )?line \d+: .*")

Symptom = tuple[tuple[str, ...], str]  # the checks that failed, and the first one's message


@dataclass(frozen=True)
class Misconception:
    """A mistaken belief, and the students whose answers fail as its known mistake does."""

    lesson: Lesson
    belief: str
    names: list[str]
    tried: int
    message: str
    source: str  # one of those answers, with nothing to say whose

    @property
    def page(self) -> str:
        """Where its run is kept, among the results."""
        beliefs = [mistake.misconception for mistake in self.lesson.about.mistakes]
        return f"runs/{self.lesson.slug}-{beliefs.index(self.belief) + 1}.html"


@dataclass(frozen=True)
class Failure:
    """A check, and the students who failed it in a way that no known mistake explains."""

    lesson: Lesson
    title: str
    private: bool
    names: list[str]
    tried: int
    message: str  # the commonest


@dataclass(frozen=True)
class Crash:
    """An answer that did not load, raised an error or did not finish."""

    lesson: Lesson
    name: str
    message: str
    private: bool  # only the instructor's own checks met it


def crash_in(verdict: Outcome) -> str:
    """The message of the first crash, or ""."""
    crashed = (e.message for e in verdict.results if e.crashed or e.message.startswith(UNWRITTEN))
    return verdict.problem or next(crashed, "")


def failed(verdict: Outcome) -> list[Result]:
    """The checks that got a wrong result. None count beside a crash, which may be their cause."""
    return [] if crash_in(verdict) else [each for each in verdict.results if each.message]


def symptom(verdict: Outcome) -> Symptom | None:
    """How an answer fails, if it fails without crashing."""
    if not (results := failed(verdict)):
        return None
    return tuple(each.check for each in results), QUOTED_LINE.sub("", results[0].message)


def marks_for(students: list[Student], lesson: Lesson) -> list[tuple[Student, Mark]]:
    return [(student, student.marks[lesson]) for student in students if lesson in student.marks]


def misconceptions(students: list[Student], lesson: Lesson) -> Iterator[Misconception]:
    marks, holders = marks_for(students, lesson), defaultdict(list)
    for student, mark in marks:
        if mark.misconception:
            holders[mark.misconception].append(student)
    for belief, group in holders.items():
        example = min(group, key=lambda student: len(student.answers[lesson]))
        source = anonymous(decode(example.answers[lesson], lesson.slug))
        message = failed(example.marks[lesson].public)[0].message
        names = [student.name for student in group]
        yield Misconception(lesson, belief, names, len(marks), message, source)


def commonest(students: list[Student], lessons: list[Lesson]) -> list[Misconception]:
    found = [each for lesson in lessons for each in misconceptions(students, lesson)]
    return sorted(found, key=lambda each: -len(each.names))


def anonymous(source: str) -> str:
    """Without its comments and opening docstring, where people sign. Lines keep their numbers."""
    lines, opening = source.split("\n"), True
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO(source).readline))
    except (tokenize.TokenError, SyntaxError):  # before Python 3.12, it rejects some valid code
        return ""
    for token in tokens:
        (first, column), (last, _) = token.start, token.end
        if token.type == tokenize.COMMENT:
            lines[first - 1] = lines[first - 1][:column].rstrip()
        elif token.type != tokenize.NL:
            if opening and token.type == tokenize.STRING:
                lines[first - 1 : last] = [""] * (last - first + 1)
            opening = False
    return "\n".join(lines)


def failures(students: list[Student], lesson: Lesson) -> Iterator[Failure]:
    marks = marks_for(students, lesson)
    found: dict[tuple[bool, str, str], dict[str, str]] = defaultdict(dict)
    for student, mark in marks:
        unexplained = [] if mark.misconception else failed(mark.public)
        for private, results in (False, unexplained), (True, failed(mark.private)):
            for result in results:
                found[private, result.check, result.title][student.name] = result.message
    for (private, _, title), messages in found.items():
        [(message, _)] = Counter(messages.values()).most_common(1)
        yield Failure(lesson, title, private, list(messages), len(marks), message)


def crashes(students: list[Student], lessons: list[Lesson]) -> dict[str, list[Crash]]:
    """By reason, the commonest first. An answer counts once, however many checks it broke."""
    groups = defaultdict(list)
    for lesson in lessons:
        for student, mark in marks_for(students, lesson):
            if message := crash_in(mark.public) or crash_in(mark.private):
                private = not crash_in(mark.public)
                groups[reason(message)].append(Crash(lesson, student.name, message, private))
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def reason(message: str) -> str:
    """The sentence that says what went wrong, less the names that differ between answers."""
    said = re.sub(r'(?s)^Sent ".*?"\. ', "", message)
    sentence = re.split(r"(?<=\.) |\n", said)[0]
    return re.sub(r"`[^`]*`|(?<!\w)'\w+'", "…", sentence)[:200]
