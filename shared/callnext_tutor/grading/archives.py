"""List the files of a hand-in, through folders and zips, trusting none of it.

A student's zip is read in memory and never unpacked, and a link is never followed.
"""

import io
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

MOST_BYTES = 50_000_000
MOST_FILES = 5_000
DEEPEST = 3  # zips within zips
LINK = "is a link or a special file, and was not followed"


class Refused(Exception):
    """The message finishes a sentence that starts with the file's name."""


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    data: bytes = b""  # only Python files are read
    problem: str = ""


def is_clutter(name: str) -> bool:
    """Made by a system or a tool, and never by a student."""
    made = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini", "venv", "progress.json")
    return name.startswith(".") or name.lower() in made


def is_practice(path: PurePosixPath) -> bool:
    """Is it in work/practice, even if work/ itself was not packed? Steps are never graded."""
    folders = [name for name in map(str.lower, path.parts[1:-1]) if name in ("work", "practice")]
    return folders[-1:] == ["practice"]


def files_in(path: Path) -> list[File]:
    """A hand-in that is refused comes back as one file with a problem."""
    name = PurePosixPath(path.name)
    try:
        return [file for file in Walk().on_disk(path, name) if not is_practice(file.path)]
    except Refused as refusal:
        return [File(name, problem=str(refusal))]


class Walk:
    """One pass through a hand-in. The limits hold for all its folders and zips together."""

    def __init__(self) -> None:
        self.files = self.bytes = 0

    def count(self, files: int, size: int) -> None:
        self.files, self.bytes = self.files + files, self.bytes + size
        if self.files > MOST_FILES or self.bytes > MOST_BYTES:
            raise Refused(f"is over the limit of {MOST_BYTES / 1e6:g} MB or {MOST_FILES:,} files")

    def on_disk(self, start: Path, start_name: PurePosixPath) -> Iterator[File]:
        waiting = [(start, start_name)]
        while waiting:
            path, name = waiting.pop()
            try:
                facts = path.lstat()
                if stat.S_ISDIR(facts.st_mode):
                    inside = [each for each in path.iterdir() if not is_clutter(each.name)]
                    waiting += [(each, name / each.name) for each in sorted(inside, reverse=True)]
                    self.count(len(inside), 0)
                elif stat.S_ISREG(facts.st_mode):
                    self.count(0, facts.st_size if path.suffix.lower() in (".py", ".zip") else 0)
                    with path.open("rb") as file:
                        yield from self.opened(file, name, facts.st_size, 0)
                else:
                    yield File(name, problem=LINK)
            except OSError as error:
                yield File(name, problem=f"cannot be read ({error.strerror})")

    def opened(self, file: IO[bytes], name: PurePosixPath, size: int, depth: int) -> list[File]:
        # With a size, a zip member that lies about its length cannot fill the memory.
        if name.suffix.lower() != ".zip":
            return [File(name, file.read(size + 1) if name.suffix.lower() == ".py" else b"")]
        if depth == DEEPEST:
            return [File(name, problem="is nested in too many zips")]
        try:
            with open_zip(io.BytesIO(file.read(size + 1))) as archive:
                return list(self.in_zip(archive, name, depth + 1))
        except Refused as refusal:
            return [File(name, problem=str(refusal))]

    def in_zip(self, archive: ZipFile, name: PurePosixPath, depth: int) -> Iterator[File]:
        members = archive.infolist()
        self.count(len(members), sum(member.file_size for member in members))
        for member in members:
            parts = PureWindowsPath(member.filename).parts  # old Windows tools write backslashes
            if member.filename.endswith(("/", "\\")) or any(map(is_clutter, parts)):
                continue
            if stat.S_ISLNK(member.external_attr >> 16):
                yield File(name.joinpath(*parts), problem=LINK)
                continue
            with archive.open(member) as file:
                yield from self.opened(file, name.joinpath(*parts), member.file_size, depth)


@contextmanager
def open_zip(source: Path | IO[bytes]) -> Iterator[ZipFile]:
    """A zip whose members are safe to read. Whatever is wrong with it is raised as Refused."""
    try:
        try:  # many tools write names in UTF-8 and do not set the flag that says so
            archive = ZipFile(source, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = ZipFile(source)
        with archive:
            for member in archive.infolist():
                vet(member)
            yield archive
    except (BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError):
        raise Refused("is damaged, or is not a zip") from None


def vet(member: ZipInfo) -> None:
    path = PureWindowsPath(member.filename)
    if path.anchor or ".." in path.parts:
        raise Refused(f"has a file that reaches outside its folder ({member.filename[:80]})")
    if member.flag_bits & 1:
        raise Refused("is locked with a password")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others cannot be read in bounds
        raise Refused("is not compressed in the usual way (deflate)")
