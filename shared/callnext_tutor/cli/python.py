import subprocess
import sys

import click


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("arguments", nargs=-1)
def command(arguments: tuple[str, ...]) -> None:
    """Run a script of your own, with the course's Python."""
    raise SystemExit(subprocess.call([sys.executable, *arguments]))
