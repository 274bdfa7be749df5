import click

from .checkout import checkout, python


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1)
def command(options: tuple[str, ...]) -> None:
    """Run the demos on a real model. Needs AF_LIVE=1."""
    raise SystemExit(python(checkout(), "-m", "pytest", "-qrs", "--live", "tests/live", *options))
