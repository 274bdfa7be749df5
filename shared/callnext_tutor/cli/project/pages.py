import click

from ...course.lessons import Course
from ...course.pages import all_pages
from ...course.saving import write_whole
from .filling import refreshed


@click.command()
@click.argument("only", required=False)
def command(only: str | None) -> None:
    """Refresh the code and output that pages include. ONLY is part of a page's path."""
    course = Course.here()
    for path in all_pages(course):
        name = path.relative_to(course.root).as_posix()
        if (only or "") in name and (page := refreshed(course, path)) != path.read_text("utf-8"):
            write_whole(path, page.encode())
            print(f"Refreshed {name}")
