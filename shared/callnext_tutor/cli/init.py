from pathlib import Path

import click

from .. import bundle
from ..screen import counted, say


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Lay out a course folder to work in. No file is overwritten."""
    written, left = bundle.lay_out(folder)
    kept = f" and left {left} as they were" if left else ""
    say(f"Wrote {counted(written, 'file')}{kept}. Go to {folder} and run: callnext start")
