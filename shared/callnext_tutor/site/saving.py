"""Put the site in its folder. Nothing that the site did not make is replaced or deleted."""

from contextlib import suppress
from pathlib import Path

from ..course.errors import TutorError
from ..course.saving import digests_of, keep_record, still_ours, unchanged, write_whole

RECORD = ".callnext-site.json"  # each file of the last build, with its digest


def save(out: Path, files: dict[str, bytes]) -> None:
    ours = still_ours(out / RECORD) | unchanged(out, digests_of(files))
    for name in sorted(files.keys() - ours):
        if (out / name).exists() or (out / name).is_symlink():
            raise TutorError(
                f"{out / name} is in the way: the site did not make it, or it has been edited.\n"
                "Nothing was changed. Move it, or name another folder with --out."
            )
    for name in ours:
        (out / name).unlink()
    out.mkdir(parents=True, exist_ok=True)
    # Before the files, so that a build that is interrupted can be run again.
    keep_record(out / RECORD, files)
    for name, content in files.items():
        write_whole(out / name, content)
    for name in ours - files.keys():
        for folder in Path(name).parents[:-1]:
            with suppress(OSError):  # it still holds something
                (out / folder).rmdir()
