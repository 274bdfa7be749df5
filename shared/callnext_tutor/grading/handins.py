"""Sort the contents of a folder by student."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, mkdtemp

from callnext._escapes import inert

from ..course.errors import TutorError
from .answers import lesson_of, place
from .archives import File, Refused, files_in, is_clutter, open_zip
from .assignment import Assignment
from .canvas import DOWNLOADED, Gradebook
from .names import decomposed, loose, plain
from .student import Student

LARGEST_DOWNLOAD = 2_000_000_000
NOT_PEOPLE = ("work", "practice", "submission", "callnext")  # what is inside one hand-in


def collect(
    source: Path, assignment: Assignment, gradebook: Gradebook | None, ours: list[Path]
) -> tuple[list[Student], list[str]]:
    """The students, and the files that belong to none. `ours` are paths to pass over."""
    students: dict[str, Student] = {}
    handed: dict[str, list[Path]] = defaultdict(list)
    unplaced, known = [], aliases(gradebook)
    with TemporaryDirectory() as scratch:
        paths = hand_ins(source, Path(scratch), {path.resolve() for path in ours})
        for path in [source.resolve()] if is_one_hand_in(source, assignment) else paths:
            if found := owner(path, known):
                # Without the gradebook, a number in a name might as well be a date.
                enrolled = gradebook and found.canvas_id in gradebook.entries
                key = found.canvas_id if enrolled else f"{plain(found.name)}/{found.canvas_id}"
                students.setdefault(key, found).late |= found.late
                handed[key].append(path)
            else:
                unplaced.append(path.name)
        for key, student in students.items():
            place(student, gather(student, handed[key]), assignment)
    if not students:
        raise TutorError(
            f"There are no hand-ins in {source}. It should hold one zip or one folder for each "
            "student, named for the student, or be Canvas's download of the submissions."
        )
    everyone = list(students.values())
    if gradebook:
        everyone += enrol(everyone, gradebook)
    namesakes = Counter(student.name for student in everyone)
    for student in everyone:
        if student.canvas_id and namesakes[student.name] > 1:
            student.name += f" ({student.canvas_id})"
        student.name = " ".join(inert(student.name).split())
    return sorted(everyone, key=lambda student: decomposed(student.name)), unplaced


def hand_ins(source: Path, scratch: Path, ours: set[Path]) -> Iterator[Path]:
    folder = source if source.is_dir() else unpack(source, scratch)
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name) or (not path.is_symlink() and path.resolve() in ours):
            continue
        if is_download(path):
            yield from hand_ins(path, scratch, ours)
        else:
            yield path


def listing(path: Path) -> set[str]:
    """The names at the top of a folder or a zip. A folder's name ends in a slash."""
    try:
        if path.is_dir():
            names = [each.name + "/" * each.is_dir() for each in path.iterdir()]
        else:
            with open_zip(path) as archive:
                names = [name.replace("\\", "/") for name in archive.namelist()]
    except Refused:
        return set()
    tops = (name.partition("/") for name in names)
    return {top + slash for top, slash, _ in tops if not is_clutter(top)}


def is_one_hand_in(path: Path, assignment: Assignment) -> bool:
    """Does it hold one student's work, and nothing that is named for a student?"""
    names = listing(path)
    if any(downloaded(Path(name)) for name in names):
        return False
    if packed := [name for name in names if name.lower().endswith(("/", ".zip"))]:
        return all(person(name).lower() in NOT_PEOPLE for name in packed)
    return any(lesson_of(PurePosixPath(name), assignment.course.lessons) for name in names)


def is_download(path: Path) -> bool:
    """Is this Canvas's submissions.zip, packed or unpacked? Other files may have been added."""
    if path.is_symlink() or "submissions" not in path.name.lower() or downloaded(path):
        return False
    return any(downloaded(Path(name)) for name in listing(path))


def unpack(download: Path, scratch: Path) -> Path:
    folder = Path(mkdtemp(dir=scratch))
    try:
        with open_zip(download) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_DOWNLOAD:
                raise Refused(f"is over the limit of {LARGEST_DOWNLOAD / 1e9:g} GB")
            archive.extractall(folder)
    except Refused as refusal:
        raise TutorError(f"{download.name} {refusal}.") from None
    return folder


def downloaded(path: Path) -> re.Match[str] | None:
    return DOWNLOADED.fullmatch(unicodedata.normalize("NFC", path.name))


def owner(path: Path, known: dict[str, str]) -> Student | None:
    if found := downloaded(path):
        return Student(found["name"] or found["id"], found["id"], bool(found["late"]))
    if path.is_file() and path.suffix.lower() != ".zip":
        return None
    name = person(path.name)
    return Student(name or path.name, known.get(loose(name), ""))


def person(name: str) -> str:
    """Whom a zip or a folder is named for."""
    return re.sub(r"(?i)( ?\(\d\))?(\.zip|/)?$", "", unicodedata.normalize("NFC", name))


def gather(student: Student, paths: list[Path]) -> list[File]:
    """The files of all that a student handed in. One Canvas submission can have several."""
    files, contents = [], set[frozenset[bytes]]()
    for path in paths:
        inside = files_in(path)
        if found := downloaded(path):
            contents.add(frozenset())
            if inside and inside[0].path.name == path.name:  # a lone file, under Canvas's name
                inside = [replace(inside[0], path=PurePosixPath(found["original"]))]
        else:
            contents.add(frozenset(file.data for file in inside))
        files += inside
    if len(contents) > 1:
        names = " and ".join(path.name for path in paths)
        student.doubts.append(f"{names} seem to be from one student, and differ.")
    return files


def enrol(students: list[Student], gradebook: Gradebook) -> list[Student]:
    """Give the students their gradebook names. Returns those who handed nothing in."""
    present = {student.canvas_id for student in students}
    absent = [Student("", each, missing=True) for each in gradebook.entries if each not in present]
    for student in students + absent:
        if entry := gradebook.entries.get(student.canvas_id):
            student.name, student.excused = entry.name, entry.excused
        else:
            student.doubts.append("The hand-in's name matches no single student in the gradebook.")
    return absent


def aliases(gradebook: Gradebook | None) -> dict[str, str]:
    """Canvas's number for each name or login that only one student has."""
    numbers = defaultdict(set)
    for number, entry in gradebook.entries.items() if gradebook else ():
        for alias in entry.aliases:
            numbers[loose(alias)].add(number)
    return {alias: min(found) for alias, found in numbers.items() if alias and len(found) == 1}
