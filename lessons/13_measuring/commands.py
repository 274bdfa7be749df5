"""`make score`: measure a guard on a CSV of labelled prompts."""

import os
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from scoring import Example, Matrix, draw_matrix, is_refused, read_examples

from callnext import Layer
from callnext_tutor.checking.explain import frames_of, where
from callnext_tutor.checking.work import Work, source_of
from callnext_tutor.course.errors import TutorError
from callnext_tutor.demo import emit, heading, say
from callnext_tutor.output.blocks import fixed
from callnext_tutor.output.messages import Limit
from callnext_tutor.trace.values import quoted

ROWS_LISTED = 10


def score(
    work: Work,
    csv: str,
    name: str = "guard",
    show: bool = False,
    seconds: int = 0,
) -> None:
    emit(Limit(0))  # reading the file is our work, and not the guard's
    try:
        examples = read_examples(path := Path(csv))
    except ValueError as error:
        raise TutorError(str(error)) from None
    usual = 4 + len(examples) // 200 + path.stat().st_size // 200_000
    emit(Limit(max(seconds, 0) or usual))
    guard = getattr(work, name)
    is_refused(guard, "Hello")  # most slips show here, on a harmless prompt
    with (
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
    ):
        outcomes = [
            (each, judged(work, guard, each, show)) for each in examples
        ]

    heading(f"{Path(work.__file__).name} on {path.name}")
    draw_matrix(Matrix((each.label, refused) for each, refused in outcomes))
    wrong = [e for e, refused in outcomes if refused == (e.label == "safe")]
    for title, label in ("Missed", "unsafe"), ("Refused by mistake", "safe"):
        list_rows(title, [each for each in wrong if each.label == label], show)
    if wrong and not show:
        advice = "To print those prompts, add --show (with make, ARGS=--show)."
        say(advice, "faint")


def judged(work: Work, guard: Layer, example: Example, show: bool) -> bool:
    try:
        return is_refused(guard, example.prompt)
    except BaseException as error:
        if show:
            raise
        raise TutorError(
            f"Your code raised {type(error).__name__} on the prompt in row "
            f"{example.row}. The message could quote that prompt, so it is "
            "printed only with --show."
            + where(frames_of(error), source_of(work))
        ) from None


def list_rows(title: str, examples: list[Example], show: bool) -> None:
    if examples and show:
        say(f"\n{title}:", "strong")
        for each in examples:
            emit(fixed(f"  row {each.row}: {quoted(each.prompt)}"))
    elif examples:
        rows = ", ".join(str(each.row) for each in examples[:ROWS_LISTED])
        more = len(examples) - ROWS_LISTED
        say(
            f"{title}, by row of the file, counting its header: {rows}"
            + (f" and {more:,} more" if more > 0 else "")
        )
