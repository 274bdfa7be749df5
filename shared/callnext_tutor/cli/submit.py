from pathlib import Path

import click

from ..grading.saving import save_zip
from ..grading.submission import KIND, sort_out, submission
from ..output.blocks import counted
from ..terminal.screen import say
from .options import out_option, workspace_here


@click.command()
@out_option("submission.zip", "The zip to write.")
def command(out: Path) -> None:
    """Zip your work, to hand it in."""
    workspace = workspace_here()
    kept, left = sort_out(workspace.folder)
    answers = [lesson for lesson in workspace.course.lessons if workspace.path(lesson) in kept]

    def named(path: Path) -> str:
        return path.relative_to(workspace.course.root).as_posix()

    save_zip(out, KIND, submission(workspace))
    say(f"Wrote {out}, with your files for {counted(len(answers), 'lesson')}.", "strong")
    finished = workspace.finished()
    groups = {
        "Not yet passed by `make check`": [each.slug for each in answers if each not in finished],
        "Also in it": [named(path) for path in kept if path not in map(workspace.path, answers)],
        "Left out": list(map(named, left)),
    }
    for title, names in groups.items():
        if names:
            say(f"{title}: {', '.join(names)}")
    say("Upload it as it is. If you send it any other way, give the zip your own name first.")
