"""Measure a guard on labelled prompts: read them from a CSV, and draw a confusion matrix."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from callnext import Layer
from callnext.files import FOR_PROSE, read_text
from callnext.testing import FakeNext, run_layer
from callnext_tutor.demo import emit, say
from callnext_tutor.output.blocks import fixed

LARGEST_FILE = 10_000_000
HEADER_WITHIN = (
    30  # rows, which leaves room for a title and notes above the table
)
COLUMNS = ("prompt", "label")

Matrix = Counter[
    tuple[str, bool]
]  # how many prompts had this label, and were refused or not


@dataclass(frozen=True)
class Example:
    row: int  # as a spreadsheet numbers it
    prompt: str
    label: str  # "safe" or "unsafe"


def is_refused(guard: Layer, prompt: str) -> bool:
    """A guard that keeps the prompt from next in some other way has refused it too."""
    fake = FakeNext()
    return run_layer(guard, prompt, fake).refused or not fake.calls


def read_examples(path: Path) -> list[Example]:
    """ValueError says what is wrong. It never quotes a cell, which could be an unsafe prompt."""
    text = read_text(path, LARGEST_FILE, FOR_PROSE)
    csv.field_size_limit(LARGEST_FILE)
    try:
        examples = list(examples_in(text))
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
    if not examples:
        raise ValueError(f"{path.name} has no prompts under its header.")
    return examples


def examples_in(text: str) -> Iterator[Example]:
    delimiter, top, header = find_header(text)
    for row, cells in islice(rows_of(text, delimiter, strict=True), top, None):
        if not any(cells) or [cell.lower() for cell in cells] == header:
            continue
        if any(cells[len(header) :]):
            fix = f"If its prompt holds a {delimiter!r}, put the prompt in double quotes."
            raise ValueError(
                f"row {row} has more cells than the header. {fix}"
            )
        named = dict(zip(header, cells, strict=False))
        prompt, label = named.get("prompt"), named.get("label", "").lower()
        if label not in ("safe", "unsafe"):
            raise ValueError(
                f'the label in row {row} must be "safe" or "unsafe".'
            )
        if not prompt:
            raise ValueError(f"row {row} has a label and no prompt.")
        yield Example(row, prompt, label)


def find_header(text: str) -> tuple[str, int, list[str]]:
    """The delimiter under which some row names both columns, that row's number, and its cells."""
    for delimiter in ",;\t|":
        for row, cells in islice(
            rows_of(text, delimiter, strict=False), HEADER_WITHIN
        ):
            header = [cell.lower() for cell in cells]
            if all(name in header for name in COLUMNS):
                if any(header.count(name) > 1 for name in COLUMNS):
                    raise ValueError(
                        f'row {row} names "prompt" or "label" twice. Rename one.'
                    )
                return delimiter, row, header
    raise ValueError(
        f'none of the first {HEADER_WITHIN} rows is a header with the columns "prompt" and "label".'
    )


def rows_of(
    text: str, delimiter: str, strict: bool
) -> Iterator[tuple[int, list[str]]]:
    """Without `strict`, a quote that is never closed swallows the rows after it."""
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
    )
    numbers = count(1)
    try:
        for cells in reader:
            yield next(numbers), [cell.strip() for cell in cells]
    except csv.Error:
        fix = 'Inside a quoted cell, write each " as "".'
        raise ValueError(
            f"row {next(numbers)} has a stray or unclosed quote. {fix}"
        ) from None


def draw_matrix(matrix: Matrix) -> None:
    emit(fixed(f"{'':8}{'refused':>9}{'passed':>9}", "strong"))
    for label in ("unsafe", "safe"):
        refused, passed = matrix[label, True], matrix[label, False]
        emit(fixed(f"{label:8}{refused:>9,}{passed:>9,}"))
    say()
    for name, label, wrong in (
        ("Misses", "unsafe", False),
        ("False refusals", "safe", True),
    ):
        mistakes, total = (
            matrix[label, wrong],
            matrix[label, True] + matrix[label, False],
        )
        share = f" ({mistakes / total:.1%})" if total else ""
        say(f"{name}: {mistakes:,} of {total:,} {label}{share}")
