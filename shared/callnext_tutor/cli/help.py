import click

from ..cli import cli
from ..screen import console, respell, say

LEARNING = ("start", "list", "read", "run", "chat", "check", "hint", "quiz", "solution", "reset")
TEACHING = ("grade", "gradescope", "site", "record")
PROJECT = ("test", "test-live", "lint", "bench", "pages")


@click.command()
@click.pass_context
def command(ctx: click.Context) -> None:
    """List the commands."""
    names = cli.list_commands(ctx)
    others = [name for name in names if name not in (*LEARNING, *TEACHING, *PROJECT)]
    groups = {"Learn": LEARNING, "Also": others, "Teach": TEACHING, "Work on callnext": PROJECT}
    width = len(respell("make gradescope")) + 2
    for title, group in groups.items():
        say(title, "bold")
        for name in group:
            if found := cli.get_command(ctx, name):
                spelt = respell(f"make {name}")
                console.print(f"  {spelt:<{width}}{found.get_short_help_str(77 - width)}")
    say("\nName a lesson by number or by name: make run L=3, make run L=termination.")
    say("Leave it out for your first unfinished lesson.")
