import json
from hashlib import sha256

import pytest

from callnext_tutor.course.errors import TutorError
from callnext_tutor.site.saving import RECORD, save


def contents(out):
    files = [path for path in out.rglob("*") if path.is_file() and path.name != RECORD]
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in files}


def test_a_rebuild_removes_only_what_the_site_made(tmp_path):
    save(tmp_path, {"index.html": b"1", "old/deep/a": b"1", "mixed/a": b"1", "edited": b"1"})
    mine = {"CNAME": b"mine", "mixed/notes": b"mine", "edited": b"mine"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    save(tmp_path, {"index.html": b"2"})
    assert contents(tmp_path) == {"index.html": b"2", **mine}
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize("earlier", [{}, {"index.html": b"1"}])
def test_a_file_in_the_way_stops_the_build_before_any_change(tmp_path, earlier):
    save(tmp_path, {"a": b"1", **earlier})
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(TutorError, match=r"index\.html is in the way"):
        save(tmp_path, {"a": b"2", "index.html": b"2"})
    assert contents(tmp_path) == {"a": b"1", "index.html": b"mine"}


def test_a_damaged_record_does_not_stop_the_same_site_being_built(tmp_path):
    save(tmp_path, {"a": b"1"})
    (tmp_path / RECORD).write_text("{")
    save(tmp_path, {"a": b"1", "b": b"1"})
    assert json.loads((tmp_path / RECORD).read_text())["files"].keys() == {"a", "b"}


def test_the_record_cannot_name_a_file_outside_the_folder(tmp_path):
    (out := tmp_path / "site").mkdir()
    (tmp_path / "mine").write_bytes(b"1")
    record = {"format": 1, "files": {"../mine": sha256(b"1").hexdigest()}}
    (out / RECORD).write_text(json.dumps(record))
    save(out, {"a": b"1"})
    assert (tmp_path / "mine").exists()
