"""Write files without losing anyone's work."""

import json
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path


def write_new(path: Path, content: bytes) -> bool:
    """Write a file unless it is there already. Says whether it wrote."""
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    return True


def back_up(path: Path) -> Path:
    """Move a file aside, to the first free name such as `name.1.bak`."""
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))


def digests_of(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: sha256(content).hexdigest() for name, content in files.items()}


def keep_record(record: Path, files: Mapping[str, bytes]) -> None:
    """Note what a command writes beside `record`, so that its next run knows its own files."""
    record.write_text(json.dumps({"format": 1, "files": digests_of(files)}, indent=1), "utf-8")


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
