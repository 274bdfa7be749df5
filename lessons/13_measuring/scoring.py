"""Measure a guard on labelled prompts: read them from a CSV, and draw a confusion matrix."""

import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from callnext import Layer
from callnext.files import FOR_PROSE, read_text
from callnext.testing import FakeNext, run_layer
from callnext_tutor.course.tables import find_header, rows_of
from callnext_tutor.demo import emit, say
from callnext_tutor.output.blocks import fixed

LARGEST_FILE = 10_000_000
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
    """A guard that keeps the prompt from the model in some other way has refused it too."""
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
    delimiter, top, header = find_header(text, COLUMNS)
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
