"""Write results without losing anything of the instructor's or the learner's."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo, is_zipfile

from ..course.errors import TutorError
from ..course.saving import back_up, keep_record, still_ours, write_whole

RECORD = ".callnext.json"  # what the last run wrote


def save(out: Path, files: Mapping[str, str]) -> tuple[list[Path], list[str]]:
    """Write the files, and delete none. One in the way that is not as we wrote it is renamed.

    Returns those new names, and the files of earlier runs that this one did not replace.
    """
    ours = still_ours(out / RECORD)
    backups, encoded = [], {name: text.encode() for name, text in files.items()}
    for name in ours & encoded.keys():
        (out / name).unlink()
    for name, content in encoded.items():
        (path := out / name).parent.mkdir(parents=True, exist_ok=True)
        if path.exists() or path.is_symlink():
            backups.append(back_up(path))
        write_whole(path, content)
    earlier = {name: (out / name).read_bytes() for name in sorted(ours - encoded.keys())}
    keep_record(out / RECORD, earlier | encoded)
    return backups, list(earlier)


def save_zip(path: Path, kind: str, files: Mapping[str, bytes]) -> None:
    """Write a zip, in place of nothing but an earlier one of its kind."""
    if path.exists() and not (is_zipfile(path) and path.read_bytes().endswith(label_for(kind))):
        raise TutorError(f"{path} is some other file. Move it, or name another with --out.")
    write_whole(path, zipped(kind, files))


def zipped(kind: str, files: Mapping[str, bytes]) -> bytes:
    with ZipFile(whole := BytesIO(), "w") as archive:
        archive.comment = label_for(kind)
        for name, content in files.items():
            member = ZipInfo(name)
            member.create_system = 3  # Unix, so that a script stays executable
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    return whole.getvalue()


def label_for(kind: str) -> bytes:
    return f"callnext {kind}, format 1".encode()
