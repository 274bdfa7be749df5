from pathlib import Path

import pytest

from callnext_tutor.course.loading import load


@pytest.fixture
def demo(request):
    """The main.py of the lesson that this test file is named for."""
    slug = request.path.stem.removeprefix("test_")
    return load(Path(__file__).parents[2] / "lessons" / slug / "main.py")
