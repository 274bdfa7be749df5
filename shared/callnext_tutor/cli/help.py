import click

from ..terminal.screen import respell, say, show, styled
from .main import GROUPS, cli
from .of_lessons import lesson_commands


@click.command()
@click.pass_context
def command(ctx: click.Context) -> None:
    """List the commands."""
    room = len(respell("`make gradescope`"))
    for title, names in GROUPS.items():
        say(title, "strong")
        for name in [*(lesson_commands() if title == "Also" else ()), *names.split()]:
            if found := cli.get_command(ctx, name):
                spelt = respell(f"`make {name}`").strip("`")
                show([styled(f"  {spelt:<{room}}{found.get_short_help_str(77 - room)}")])
    say("\nName a lesson by number or by name: `make run L=3`, `make run L=termination`.")
    say("Leave it out for the lesson that you are at.")
