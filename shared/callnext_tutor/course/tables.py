"""Read a CSV as a spreadsheet may have saved it: any usual delimiter, and notes above the table."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import count, islice

HEADER_WITHIN = 30  # rows, which leaves room for a title and notes above the table


def find_header(text: str, columns: Sequence[str]) -> tuple[str, int, list[str]]:
    """The delimiter under which a row names all `columns`, its number, and its cells in lower case.

    A ValueError from this module never quotes a cell. Its message reads on after "name.csv: ".
    """
    for delimiter in ",;\t|":
        for row, cells in islice(rows_of(text, delimiter, strict=False), HEADER_WITHIN):
            header = [cell.lower() for cell in cells]
            if all(name.lower() in header for name in columns):
                for name in columns:
                    if header.count(name.lower()) > 1:
                        raise ValueError(f'row {row} names "{name}" twice. Rename one.')
                return delimiter, row, header
    names = " and ".join(f'"{name}"' for name in columns)
    raise ValueError(
        f"none of the first {HEADER_WITHIN} rows is a header with the columns {names}."
    )


def rows_of(text: str, delimiter: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each row's number, as a spreadsheet counts, and its cells without the spaces around them.

    Without `strict`, a quote that is never closed swallows the rows after it.
    """
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    numbers = count(1)
    try:
        for cells in reader:
            yield next(numbers), [cell.strip() for cell in cells]
    except csv.Error:
        fix = 'Inside a quoted cell, write each " as "".'
        raise ValueError(f"row {next(numbers)} has a stray or unclosed quote. {fix}") from None
