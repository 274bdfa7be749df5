"""What a learner hands in. `submit` and the site's "My work" both ask here."""

import re
from pathlib import Path

from ..course.errors import TutorError
from ..course.workspace import PRACTICE, Workspace
from .archives import MOST_BYTES, is_clutter

KIND = "submission"
# Settings can hold a key, and the others are old copies that a grader would have to ask about.
LEFT_OUT = re.compile(r"(^|\.)env(\.|$)|\.bak$|~$|\.zip$", re.IGNORECASE)


def submission(workspace: Workspace) -> dict[str, bytes]:
    """The files of the zip, by their names in it."""
    kept, _ = sort_out(workspace.folder)
    if not any(workspace.path(lesson) in kept for lesson in workspace.course.lessons):
        raise TutorError("There is no answer in work/ to hand in. Begin with: `make start`")
    if sum(path.stat().st_size for path in kept) > MOST_BYTES / 2:
        raise TutorError(f"work/ is over {MOST_BYTES / 2e6:g} MB. Move the large files out of it.")
    return {path.relative_to(workspace.course.root).as_posix(): path.read_bytes() for path in kept}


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
