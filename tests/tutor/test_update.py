"""A folder from `callnext init`, and a later release."""

import shutil
from itertools import count
from pathlib import Path

import pytest

from callnext_tutor.course import bundle
from callnext_tutor.course.errors import TutorError

OLD = {"README.md": "old", "constraints.txt": "", "lessons/a/x": "old", "lessons/gone/x": "old"}
NEW = {"README.md": "new", "constraints.txt": "", "lessons/a/x": "new", "docs/added": "new"}
MINE = dict.fromkeys(("work/a.py", ".env", "recordings/a", "lessons/a/notes", ".gitignore"), "mine")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def read(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != bundle.RECORD)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(version, files):
        about = f'[project]\nversion = "{version}"'
        write(tmp_path / version, files | {"pyproject.toml": about})
        monkeypatch.setattr(bundle, "SOURCE", tmp_path / version)

    return install


@pytest.fixture
def folder(tmp_path, install):
    install("0.9.0", OLD)
    bundle.lay_out(folder := tmp_path / "course")
    assert not bundle.notice(folder)
    write(folder, MINE)
    install("0.10.0", NEW)
    return folder


def test_our_files_are_renewed_and_the_learners_are_kept(folder):
    assert "callnext update" in bundle.notice(folder)
    bundle.update(folder)
    assert read(folder) == NEW | MINE and not (folder / "lessons/gone").exists()
    assert not bundle.notice(folder) and not bundle.update(folder).written


def test_edited_files_are_backed_up_each_time(folder):
    write(folder, {"README.md": "first", "lessons/gone/x": "first"})
    assert read(bundle.update(folder).backups) == {"README.md": "first", "lessons/gone/x": "first"}
    write(folder, {"README.md": "second"})
    assert read(bundle.update(folder).backups) == {"README.md": "second"}


def test_the_learners_file_or_link_with_one_of_our_names_is_left(folder, tmp_path):
    write(folder, {"docs/added": "mine"})
    (folder / "lessons/a").rename(tmp_path / "elsewhere")
    (folder / "lessons/a").symlink_to(tmp_path / "elsewhere")
    for _ in range(2):
        assert bundle.update(folder).left == ["docs/added", "lessons/a/x"]
    assert read(folder)["docs/added"] == "mine" and read(tmp_path / "elsewhere")["x"] == "old"


@pytest.mark.parametrize("record", [None, "<<<<<<< HEAD", "[]"])
def test_with_no_record_nothing_is_lost(folder, record):
    (folder / bundle.RECORD).unlink()
    if record:
        write(folder, {bundle.RECORD: record})
    bundle.lay_out(folder)  # this must not make the old lessons look new
    assert "callnext update" in bundle.notice(folder)
    changes = bundle.update(folder)
    saved = {"backups/1/README.md": "old", "backups/1/lessons/a/x": "old"}
    assert read(folder) == OLD | NEW | MINE | saved
    assert changes.left == ["lessons/a/notes", "lessons/gone/x"]


@pytest.mark.parametrize("writes", range(5))
def test_an_update_can_be_stopped_at_any_write(folder, monkeypatch, writes):
    def write_half(path, content):
        stop = next(done) == writes
        write_bytes(path, content[:1] if stop else content)
        if stop:
            raise KeyboardInterrupt

    write(folder, {"README.md": "edited"})
    done, write_bytes = count(), Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(KeyboardInterrupt):
        bundle.update(folder)
    assert bundle.notice(folder)
    bundle.update(folder)
    assert "edited" in read(folder / "backups").values()
    shutil.rmtree(folder / "backups")
    assert read(folder) == NEW | MINE


def test_a_downgrade_must_be_asked_for(folder, install):
    bundle.update(folder)
    install("0.9.0", OLD)
    with pytest.raises(TutorError, match=r"(?s)need callnext 0\.10\.0.*--downgrade"):
        bundle.update(folder)
    assert read(folder) == NEW | MINE
    bundle.update(folder, downgrade=True)
    assert read(folder) == OLD | MINE


def test_a_checkout_is_sent_to_git(folder):
    (folder / "shared/callnext_tutor").mkdir(parents=True)
    assert not bundle.notice(folder)
    with pytest.raises(TutorError, match="git pull"):
        bundle.update(folder)


def test_the_commands(callnext, course):
    assert "did not make" in callnext("update")[1]
    write(course, {"constraints.txt": "old"})
    assert "Run: callnext update" in callnext("list")[1]
    code, output = callnext("update")
    assert code == 0 and "backups" in output and "constraints.txt" in output
