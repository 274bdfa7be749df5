"""The course files that come with this release, and how a folder gets them or has them renewed.

A folder keeps a record of the files that we wrote in it, so that ours can be told from the
learner's. start.py imports this before anything is installed, and every command asks it for a
`notice`, so it imports little.
"""

import json
import os
import re
import tomllib
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import callnext_tutor

from .errors import TutorError
from .saving import write_whole

PACKAGE = Path(callnext_tutor.__file__).parent
# A wheel carries a copy of the course. In a checkout, the checkout is that copy.
SOURCE = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
CONTENTS = ("lessons", "docs", "README.md", "LICENSE", "constraints.txt", ".env.example")
RECORD = ".callnext.json"
GITIGNORE = b"""\
.env
.venv/
__pycache__/
/submission.zip
/autograder.zip
/backups/
/grades/
/site/
"""


@dataclass(frozen=True)
class Record:
    version: str
    files: dict[str, int]  # each file's checksum, as we wrote it


@dataclass
class Changes:
    """What an update did, by file name."""

    backups: Path
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    backed_up: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)  # not known to be ours, so not touched


def project() -> dict[str, Any]:
    """The [project] table of pyproject.toml. It is much quicker to read than package metadata."""
    return dict(tomllib.loads((SOURCE / "pyproject.toml").read_text("utf-8"))["project"])


def version() -> str:
    return str(project()["version"])


def course_files() -> dict[str, bytes]:
    files = {name: (SOURCE / name).read_bytes() for name in names_in(SOURCE)}
    files.pop("lessons/ruff.toml", None)  # it extends the project's own settings
    return files


def names_in(folder: Path) -> list[str]:
    """The files in those parts of a folder that hold the course, without caches."""
    paths = (path for top in CONTENTS for path in (folder / top, *(folder / top).rglob("*")))
    names = (path.relative_to(folder).as_posix() for path in paths if path.is_file())
    return sorted(name for name in names if not re.search(r"(cache__|_cache)/", name))


def is_checkout(folder: Path) -> bool:
    return (folder / "shared" / "callnext_tutor").is_dir()


def is_laid_out(folder: Path) -> bool:
    """Whether `callnext init` made this folder. It may have no record."""
    signs = (folder / "lessons").is_dir() and (folder / "constraints.txt").is_file()
    return (signs or (folder / RECORD).exists()) and not is_checkout(folder)


def read_record(folder: Path) -> Record | None:
    with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
        saved = json.loads((folder / RECORD).read_bytes())
        return Record(str(saved["version"]), dict(saved["files"]))
    return None


def write_record(folder: Path, files: dict[str, bytes]) -> None:
    checksums = {name: checksum(content) for name, content in files.items()}
    write_whole(
        folder / RECORD, json.dumps({"version": version(), "files": checksums}, indent=1).encode()
    )


def checksum(content: bytes) -> int:
    return zlib.crc32(content.replace(b"\r\n", b"\n"))  # git on Windows changes the line ends


def holds(path: Path, wanted: int | None) -> bool:
    return path.is_file() and checksum(path.read_bytes()) == wanted


def is_ahead(record: Record) -> bool:
    """Whether the folder is from a later release than this one."""
    theirs, ours = ([*map(int, re.findall(r"\d+", each))] for each in (record.version, version()))
    return theirs > ours


def notice(folder: Path) -> str:
    """One line if the folder's lessons are from another release, and otherwise ""."""
    if not is_laid_out(folder):
        return ""
    record, ours = read_record(folder), version()
    if record and record.version == ours:
        return ""
    if record and is_ahead(record):
        return f"These lessons need callnext {record.version}, and you have {ours}. Upgrade it."
    return f"callnext {ours} has newer lessons than this folder. Run: callnext update"


def lay_out(folder: Path) -> tuple[int, int]:
    """Write the files that the folder lacks. Gives how many were written, and how many not."""
    files = course_files()
    absent = {
        name: content for name, content in files.items() if not os.path.lexists(folder / name)
    }
    if not (is_laid_out(folder) or is_checkout(folder)):
        write_record(folder, absent)  # first, so that it is right after an interruption too
    for name, content in absent.items():
        write_whole(folder / name, content)
    if not os.path.lexists(folder / ".gitignore"):  # from now on it is the learner's
        write_whole(folder / ".gitignore", GITIGNORE)
    return len(absent), len(files) - len(absent)


def update(folder: Path, downgrade: bool = False) -> Changes:
    """Make the folder's course files those of this release. Safe to stop and to run again."""
    record, files = read_record(folder), course_files()
    refuse_if_unfit(folder, record, downgrade)
    # With no record, a file that has one of our names is taken to be ours, and to be edited.
    ours: dict[str, int | None] = {**record.files} if record else dict.fromkeys(files)
    places = (folder / "backups" / str(number) for number in count(1))
    changes = Changes(next(place for place in places if not place.exists()))

    def back_up_if_edited(name: str) -> None:
        if (folder / name).is_file() and not holds(folder / name, ours[name]):
            write_whole(changes.backups / name, (folder / name).read_bytes())
            changes.backed_up.append(name)

    for name in (each for each in names_in(folder) if each not in files):
        if name in ours and is_plain(folder, name):
            back_up_if_edited(name)
            remove(folder / name)
            changes.removed.append(name)
        elif not record:
            changes.left.append(name)
    for name, content in files.items():
        if holds(folder / name, checksum(content)):
            continue
        if not is_plain(folder, name) or (name not in ours and (folder / name).exists()):
            changes.left.append(name)
            continue
        back_up_if_edited(name)
        write_whole(folder / name, content)
        changes.written.append(name)
    # Last, so that an update which was stopped is still known to be due.
    write_record(folder, {name: files[name] for name in files if name not in changes.left})
    return changes


def refuse_if_unfit(folder: Path, record: Record | None, downgrade: bool) -> None:
    if is_checkout(folder):
        raise TutorError("This folder is a git checkout, so update it with git: git pull")
    if not is_laid_out(folder):
        raise TutorError(f"callnext init did not make {folder}, so nothing was changed.")
    if record and is_ahead(record) and not downgrade:
        raise TutorError(
            f"{notice(folder)}\nTo go back to the older lessons, run: callnext update --downgrade"
        )


def is_plain(folder: Path, name: str) -> bool:
    """We make no links, and no folder where a file belongs. Those are the learner's."""
    path = folder.resolve() / name
    return path.resolve() == path and not path.is_dir()


def remove(path: Path) -> None:
    path.unlink()
    with suppress(OSError):
        os.removedirs(path.parent)  # only folders that are now empty
