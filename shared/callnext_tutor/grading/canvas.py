"""Canvas's formats: the names in a bulk download, and the gradebook going out and coming in."""

import re
from dataclasses import dataclass
from pathlib import Path

from callnext.files import read_text

from ..course.errors import TutorError
from ..course.tables import find_header, rows_of
from .student import Student, figure

# name_[LATE_]user_file_original. Typed text and links have no file number.
# Canvas keeps combining marks in the name, and Python's \w does not match them.
DOWNLOADED = re.compile(
    r"(?P<name>[\w\x80-\U0010ffff-]*?)_?(?P<late>(?<![^_])LATE_)?"
    r"(?<![^_])(?P<id>[1-9]\d*|anon_[a-z0-9]{5})"
    r"_([1-9]\d*_|(?=(text|link)\.html$))(?P<original>.+)",
    re.IGNORECASE | re.ASCII,
)
# Canvas's importer wants these first, in this order and this letter case.
IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
ASSIGNMENT = re.compile(r"(.*\S)\s*\((\d+)\)")


@dataclass(frozen=True)
class Entry:
    """One student's row."""

    name: str
    aliases: list[str]  # what else a hand-in may be named
    cells: list[str]  # the columns that identify the student
    excused: bool


@dataclass(frozen=True)
class Gradebook:
    header: list[str]  # those columns, then the assignment's
    points: float
    entries: dict[str, Entry]  # by Canvas's number for the student

    def filled(self, students: list[Student], lessons: int) -> list[list[str]]:
        """The rows to import. Canvas leaves alone the grade of a student who has no row."""
        rows = [
            self.header,
            ["Points Possible", *[""] * (len(self.header) - 2), f"{self.points:g}"],
        ]
        for student in students:
            if student.status == "graded":
                grade = figure(student.score / lessons * self.points)
                rows.append([*self.entries[student.canvas_id].cells, grade])
        return rows


def read_gradebook(path: Path, assignment: str | None) -> Gradebook:
    try:
        return parse(read_text(path, limit=50_000_000), assignment)
    except ValueError as error:
        raise TutorError(f"Cannot use the gradebook {path.name}: {error}") from None


def parse(text: str, assignment: str | None) -> Gradebook:
    delimiter, top, keys = find_header(text, ("ID", "Section"))
    if not (names := [key for key in ("student", "lastname", "firstname") if key in keys]):
        raise ValueError('it has no column "Student". Export it from Canvas again.')
    header, rows = table(text, delimiter, top)
    at = keys.index(names[0])
    possible = next((row for row in rows.values() if row[at].lower() == "points possible"), None)
    if not possible:
        raise ValueError('it has no row "Points Possible". Export it from Canvas again.')
    # A row with no ID is a note or a total. A hand-in that matches no row is held for a look.
    listed = {number: row for number, row in rows.items() if row[keys.index("id")]}
    column = column_of(assignment, header, possible, list(listed.values()))
    entries = {}
    for number, row in listed.items():
        cells = dict(zip(keys, row, strict=False))
        name = cells.get("student") or ", ".join(cells[key] for key in names)
        canvas_id, sis_id, login, section = (cells.get(key.lower(), "") for key in IDENTITY[1:])
        canvas_id = re.sub(r"[.,]0$", "", canvas_id)  # as pandas saves a column with gaps
        if not re.fullmatch("[1-9][0-9]*", canvas_id) or canvas_id in entries:
            raise ValueError(
                f'in row {number}, the ID of "{name}" is "{canvas_id}", which is not a Canvas '
                "number of their own. Export it from Canvas again."
            )
        last, _, first = name.partition(",")
        aliases = [name, f"{first} {last}", sis_id, login]
        identity = [name, canvas_id, sis_id, login, section]
        entries[canvas_id] = Entry(name, aliases, identity, row[column].upper() == "EX")
    return Gradebook([*IDENTITY, header[column]], points(possible[column]), entries)


def table(text: str, delimiter: str, top: int) -> tuple[list[str], dict[int, list[str]]]:
    """The header, and the rows below it by number, each as wide as the header."""
    (_, header), *below = list(rows_of(text, delimiter))[top - 1 :]
    for number, row in below:
        if any(row[len(header) :]):  # its cells may be under the wrong headings
            raise ValueError(f"row {number} has more cells than the header.")
    padding = [""] * len(header)
    return header, {at: (row + padding)[: len(header)] for at, row in below if row != header}


def column_of(
    wanted: str | None, header: list[str], possible: list[str], rows: list[list[str]]
) -> int:
    # Totals for a grading period can also end in a number, but they have no points.
    names = {
        at: found
        for at, title in enumerate(header)
        if (found := ASSIGNMENT.fullmatch(title)) and not possible[at].startswith("(")
    }
    if wanted:
        key = wanted.strip().casefold()
        fits = [at for at, found in names.items() if key in map(str.casefold, found.group(0, 1, 2))]
    else:  # the only assignment needs no naming, unless that would replace grades
        fits = list(names)
        if any(re.search(r"\d", row[at]) for row in rows for at in fits):
            fits = []
    if len(fits) != 1:
        choices = "; ".join(header[at] for at in names) or "none, so create one in Canvas first"
        raise ValueError(f"name one of its assignments with --assignment. It has: {choices}.")
    return fits[0]


def points(cell: str) -> float:
    if not re.fullmatch(r"\d+([.,]\d\d?)?", cell) or not (number := float(cell.replace(",", "."))):
        raise ValueError(f'the assignment\'s Points Possible is "{cell}". It needs a plain number.')
    return number
