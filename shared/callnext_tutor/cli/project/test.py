import click

from .checkout import checkout, python


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1)
def command(options: tuple[str, ...]) -> None:
    """Run the project's tests, offline. Options go to pytest."""
    raise SystemExit(python(checkout(), "-m", "pytest", "-q", "-n", "auto", *options))
