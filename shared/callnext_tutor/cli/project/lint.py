import click

from ..course import Course
from ..project import checkout, python


@click.command()
def command() -> None:
    """Run the linter and the type checker."""
    root = checkout()
    failed = python(root, "-m", "ruff", "check")
    failed |= python(root, "-m", "ruff", "format", "--check", "--quiet")
    failed |= python(root, "-m", "mypy", "shared", "start.py")
    for lesson in Course(root).lessons:  # once a folder, because their files share names
        files = (lesson.folder / name for name in ("main.py", "solution.py"))
        failed |= python(root, "-m", "mypy", "--no-error-summary", *files)
    raise SystemExit(failed)
