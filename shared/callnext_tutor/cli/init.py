from pathlib import Path

import click

from ..course import bundle
from ..output.blocks import counted
from ..terminal.screen import say


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Lay out a course folder to work in. No file is overwritten."""
    written, left = bundle.lay_out(folder)
    kept = f" and left {left} as they were" if left else ""
    say(f"Wrote {counted(written, 'file')}{kept}. Go to {folder} and run: callnext start")
