import click

from ..course import Course
from ..pages import all_pages, refreshed


@click.command()
@click.argument("only", required=False)
def command(only: str | None) -> None:
    """Refresh the code and output that pages include. ONLY is part of a page's path."""
    course = Course.here()
    for path in all_pages(course):
        name = path.relative_to(course.root).as_posix()
        if (only or "") in name and (page := refreshed(course, path)) != path.read_text("utf-8"):
            path.write_text(page, encoding="utf-8", newline="\n")
            print(f"Refreshed {name}")
