import re
from pathlib import Path

import click

from ..course.errors import TutorError
from ..course.workspace import PRACTICE
from ..grading.archives import MOST_BYTES, is_clutter
from ..grading.saving import save_zip
from ..output.blocks import counted
from ..terminal.screen import say
from .options import out_option, workspace_here

# Settings can hold a key, and the others are old copies that a grader would have to ask about.
LEFT_OUT = re.compile(r"(^|\.)env(\.|$)|\.bak$|~$|\.zip$", re.IGNORECASE)


@click.command()
@out_option("submission.zip", "The zip to write.")
def command(out: Path) -> None:
    """Zip your work, to hand it in."""
    workspace = workspace_here()
    kept, left = sort_out(workspace.folder)
    answers = [lesson for lesson in workspace.course.lessons if workspace.path(lesson) in kept]
    if not answers:
        raise TutorError("There is no answer in work/ to hand in. Begin with: `make start`")
    if sum(path.stat().st_size for path in kept) > MOST_BYTES / 2:
        raise TutorError(f"work/ is over {MOST_BYTES / 2e6:g} MB. Move the large files out of it.")

    def named(path: Path) -> str:
        return path.relative_to(workspace.course.root).as_posix()

    save_zip(out, "submission", {named(path): path.read_bytes() for path in kept})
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


def sort_out(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files to hand in, and those to leave. A link could lead out of the folder."""
    kept: list[Path] = []
    left: list[Path] = []
    for path in sorted(folder.glob("*")):
        if LEFT_OUT.search(path.name) or path.resolve() != folder.resolve() / path.name:
            left.append(path)
        elif is_clutter(path.name) or path.name == PRACTICE:
            continue
        elif path.is_dir():
            inside = sort_out(path)
            kept, left = kept + inside[0], left + inside[1]
        elif path.is_file():
            kept.append(path)
    return kept, left
