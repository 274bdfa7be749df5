import click

from ...course.lessons import Course
from ...site.toolchain import check_browser_code
from .checkout import checkout, python

UNTYPED = ("checks", "starter")  # tests, and code with gaps in it


@click.command()
def command() -> None:
    """Run the linters and the type checkers, for Python and for TypeScript."""
    root = checkout()
    failed = python(root, "-m", "ruff", "check")
    failed |= python(root, "-m", "ruff", "format", "--check", "--quiet")
    failed |= python(root, "-m", "mypy", "shared", "start.py")
    for lesson in Course(root).lessons:  # once a folder, because their files share names
        files = (each for each in lesson.folder.glob("*.py") if each.stem not in UNTYPED)
        failed |= python(root, "-m", "mypy", "--no-error-summary", *files)
    check_browser_code(root)
    raise SystemExit(failed)
