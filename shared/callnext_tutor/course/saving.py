"""Write files without losing anyone's work."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Write all of a file or none of it, even if we are stopped or the disk fills."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # the draft is our affair
    finally:
        draft.unlink(missing_ok=True)


def write_new(path: Path, content: bytes) -> None:
    """The same, unless the file is there already."""
    if not os.path.lexists(path):
        write_whole(path, content)


def back_up(path: Path) -> Path:
    """Move a file aside, to the first free name such as `name.1.bak`."""
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))


def digests_of(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: sha256(content).hexdigest() for name, content in files.items()}


def keep_record(record: Path, files: Mapping[str, bytes]) -> None:
    """Note what a command writes beside `record`, so that its next run knows its own files."""
    write_whole(record, json.dumps({"format": 1, "files": digests_of(files)}, indent=1).encode())


def still_ours(record: Path) -> set[str]:
    """The recorded files that nobody has changed since."""
    with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
        if (saved := json.loads(record.read_bytes()))["format"] == 1:
            return unchanged(record.parent, dict(saved["files"]))
    return set()


def unchanged(folder: Path, digests: Mapping[str, str]) -> set[str]:
    """The files within `folder` that have these digests."""
    return {
        name
        for name, digest in digests.items()
        if (path := folder / name).is_file()
        and path.resolve().is_relative_to(folder.resolve())
        and sha256(path.read_bytes()).hexdigest() == digest
    }
