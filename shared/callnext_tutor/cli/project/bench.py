import click

from ...course.errors import TutorError
from .checkout import checkout, python


@click.command()
@click.argument("topic", required=False)
def command(topic: str | None) -> None:
    """Run the benchmarks, or the one named."""
    root = checkout()
    scripts = {p.stem: p for p in sorted(root.glob("tests/bench/*.py")) if p.stem != "timing"}
    if topic and topic not in scripts:
        raise TutorError(f"There is no benchmark {topic}. There are: {', '.join(scripts)}.")
    raise SystemExit(max(python(root, scripts[name]) for name in ([topic] if topic else scripts)))
