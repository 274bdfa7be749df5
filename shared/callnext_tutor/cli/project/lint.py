import click

from ...course.lessons import Course
from .checkout import checkout, python

UNTYPED = ("checks", "starter")  # tests, and code with gaps in it


@click.command()
def command() -> None:
    """Run the linter and the type checker."""
    root = checkout()
    failed = python(root, "-m", "ruff", "check")
    failed |= python(root, "-m", "ruff", "format", "--check", "--quiet")
    failed |= python(root, "-m", "mypy", "shared", "start.py")
    for lesson in Course(root).lessons:  # once a folder, because their files share names
        files = (each for each in lesson.folder.glob("*.py") if each.stem not in UNTYPED)
        failed |= python(root, "-m", "mypy", "--no-error-summary", *files)
    raise SystemExit(failed)
