"""Decide which file of a hand-in answers which lesson. Where that takes a guess, raise a doubt."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import PurePosixPath

from callnext.files import decode

from ..course.lessons import Lesson
from ..output.blocks import counted
from .archives import File
from .assignment import Assignment
from .student import Student

LARGEST = 1_000_000
# What Canvas, browsers and file managers add to a name that is taken: -1, (2), " - Copy".
COPY = r"([-_ ]*(\d+|\(\d+\)|copy|[0-9a-f-]{36}))?"
MIGHT_HOLD_CODE = (".ipynb", ".7z", ".rar", ".tar", ".gz", ".tgz")
DEFINED = re.compile(r"^(?:async +def|def|class) +(\w+)", re.MULTILINE)
# An answer shares a process with its checks. These are the short ways to reach them.
REACHES = re.compile(
    r"\b(import|from) +(gc|ctypes|builtins|__main__|callnext_tutor\.checking)\b"
    r"|\bsys\.modules\b|\b(_getframe|_current_frames|currentframe|f_back)\b"
)


def place(student: Student, files: list[File], assignment: Assignment) -> None:
    """Fill in the student's answers, and account for every other file."""
    candidates: dict[Lesson, list[File]] = defaultdict(list)
    strays = []
    for file in without_the_course(files, assignment.course.lessons, student):
        if file.problem:
            student.doubts.append(f"{file.path} {file.problem}.")
        elif lesson := lesson_of(file.path, assignment.course.lessons):
            candidates[lesson].append(file)
        else:
            strays.append(file)
    for lesson in assignment.lessons:
        choose(student, lesson, candidates.get(lesson, []))
    unanswered = [lesson for lesson in assignment.lessons if lesson not in student.answers]
    for file in strays:
        # A backup or a misnamed file is never graded, but it may be the only copy of an answer.
        if might_answer(file, unanswered):
            student.doubts.append(f"{file.path} was not graded, and may be a missing answer.")
        else:
            student.notes.append(f"{file.path} was not graded: it is not named for a lesson.")
    if not student.doubts and not any(lesson in candidates for lesson in assignment.lessons):
        example = assignment.lessons[0].slug
        student.doubts.append(f"No file is named for a graded lesson, such as {example}.py.")


def lesson_of(path: PurePosixPath, lessons: list[Lesson]) -> Lesson | None:
    name = path.name.lower()
    for lesson in lessons:
        slug = lesson.slug.replace("_", "[-_ ]")
        if name.startswith(lesson.slug[:2]) and re.fullmatch(rf"{slug}{COPY}\.py", name):
            return lesson
    return None


def might_answer(file: File, lessons: list[Lesson]) -> bool:
    """Is it named like one of these lessons, or does it define what one asks for?"""
    name, defined = file.path.name.lower(), set()
    with suppress(ValueError):
        defined = set(DEFINED.findall(decode(file.data[:LARGEST], name)))
    numbered = re.match(r"(?:lesson|l)?[-_ ]*0*([0-9]+?)(?![0-9]).*\.py", name)
    return any(
        name.endswith(MIGHT_HOLD_CODE)
        or lesson.slug in name
        or (numbered and numbered[1] == str(lesson.number))
        or not defined.isdisjoint(DEFINED.findall(lesson.read("starter.py")))
        for lesson in lessons
    )


def without_the_course(files: list[File], lessons: list[Lesson], student: Student) -> list[File]:
    """Some hand in their whole course folder, whose tests hold solutions named for lessons."""
    roots = {file.path.parents[2] for file in files if file.path.match("lessons/*/lesson.toml")}

    def is_theirs(path: PurePosixPath) -> bool:
        if path.match("tests/lessons/second/*"):
            return False
        in_work = "work" in map(str.lower, path.parts)
        return roots.isdisjoint(path.parents) or in_work or bool(lesson_of(path, lessons))

    theirs = [file for file in files if is_theirs(file.path)]
    if others := len(files) - len(theirs):
        student.notes.append(f"Left out a copy of the course ({counted(others, 'file')}).")
    return theirs


def choose(student: Student, lesson: Lesson, files: list[File]) -> None:
    starter = lesson.read("starter.py").strip()
    versions: dict[str, File] = {}
    for file in files:
        try:
            if len(file.data) > LARGEST:
                raise ValueError(f"{file.path} is over the limit of {LARGEST / 1e6:g} MB.")
            versions.setdefault(decode(file.data, str(file.path)).strip(), file)
        except ValueError as error:
            student.gaps[lesson] = str(error)
            student.doubts.append(str(error))
    if untouched := versions.pop(starter, None):
        student.gaps.setdefault(lesson, "The file is the starter, unchanged.")
        student.notes.append(f"{untouched.path} was not graded: it is the starter, unchanged.")
        if not versions:
            student.untouched.append(lesson)
    if len(versions) > 1:
        names = " and ".join(str(file.path) for file in versions.values())
        student.gaps[lesson] = f"{names} differ, so none of them was graded."
        student.doubts.append(student.gaps[lesson])
    elif versions:
        [(source, file)] = versions.items()
        student.answers[lesson] = file.data
        if found := REACHES.search(source):
            student.doubts.append(f"{file.path} has `{found[0]}`, which can reach the checks.")
