"""A right answer that was saved under release 0.1 still passes."""

from pathlib import Path

import pytest

from kit import COURSE, judged

SAVED = sorted(Path(__file__).with_name("release_0_1").glob("*.py"))


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_saved_answer_passes(path):
    outcome = judged(COURSE.find(path.stem), path.read_text("utf-8"))
    assert outcome.passed, [outcome.problem, *(each.message for each in outcome.results)]
