"""Lets pytest judge your work too: pytest lessons/03_termination/checks.py"""

from pathlib import Path

import pytest

from callnext.files import read_text
from callnext_tutor.checking.work import Source, Work
from callnext_tutor.course.lessons import Course, Lesson
from callnext_tutor.course.loading import use_folder
from callnext_tutor.course.workspace import Workspace


def pytest_collect_file(file_path: Path) -> None:
    use_folder(file_path.parent)  # checks may import what stands beside them


@pytest.fixture
def work(request: pytest.FixtureRequest) -> Work:
    folder = request.path.parent
    path = Workspace(Course(folder.parents[1])).open(Lesson(folder))
    return Source(str(path), read_text(path)).load()
