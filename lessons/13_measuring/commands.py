"""The one check that `callnext score` gives the runner. It saves which prompts were refused."""

import os
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

# The runner loads this file by its path, so these imports cannot be relative.
from callnext_tutor.checking import jobs
from callnext_tutor.checking.explain import Work, frames_of, where
from callnext_tutor.scoring import is_refused


def test_guard_runs(work: Work) -> None:
    """The guard runs on every prompt"""
    job = jobs.orders()
    guard, refused = getattr(work, job["name"]), []
    is_refused(guard, "Hello")  # most slips show here, where the whole message is safe to print
    nowhere = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    with nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        for row, prompt in job["prompts"]:
            try:
                refused.append(is_refused(guard, prompt))
            except BaseException as error:
                if job["show"]:
                    raise
                raise AssertionError(
                    f"Your code raised {type(error).__name__} on the prompt in row {row}. "
                    "The message could quote that prompt, so it is printed only with --show."
                    + where(frames_of(error), Path(work.__file__))
                ) from None
    jobs.answer(refused)
