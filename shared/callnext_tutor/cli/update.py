import click

from ..course import bundle
from ..course.lessons import Course
from ..output.blocks import counted
from ..terminal.screen import say

LONGEST_LIST = 10


@click.command()
@click.option("--downgrade", is_flag=True, help="Allow lessons that are older than the folder's.")
def command(downgrade: bool) -> None:
    """Renew the lessons from the installed release. Your work is kept."""
    changes = bundle.update(Course.here().root, downgrade)
    say(
        f"This folder has the lessons of callnext {bundle.version()}. "
        f"Wrote {counted(len(changes.written), 'file')}, and removed {len(changes.removed)}."
    )
    show(f"These may hold your edits, so they were saved in {changes.backups}:", changes.backed_up)
    show("These may be your own, so they were left as they are:", changes.left)


def show(heading: str, names: list[str]) -> None:
    if names:
        say(heading)
    for name in names[:LONGEST_LIST]:
        say(name, indent="  ")
    if names[LONGEST_LIST:]:
        say(f"and {len(names) - LONGEST_LIST} more", indent="  ")
