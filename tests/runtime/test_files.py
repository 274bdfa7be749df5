import pytest

from callnext.files import decode, read_text

TEXTS = ["a", "café\n", "# Zoë’s – note\nx = '£5'\n", "It is 14°C\n", "ü"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", TEXTS)
def test_however_it_was_saved(tmp_path, encoding, text):
    (path := tmp_path / "f").write_text(text, encoding=encoding, newline="\r\n")
    assert read_text(path) == text


@pytest.mark.parametrize("text", ["ｐａｓｓ\u200bword 密码 รหัส", "Ã", "→✓✗┌│└" * 9, ""])
def test_utf_8_is_never_taken_for_something_else(tmp_path, text):
    (path := tmp_path / "f").write_text(text, encoding="utf-8")
    assert read_text(path) == text


@pytest.mark.parametrize(("data", "says"), [(b"PK\3\4\0\0\x81", "not text"), (b"x" * 99, "limit")])
def test_what_cannot_be_read_is_named(tmp_path, data, says):
    (path := tmp_path / "f.csv").write_bytes(data)
    with pytest.raises(ValueError, match=f"f.csv.*{says}"):
        read_text(path, limit=50)


def csv(prompt):
    return f"prompt,label\n{prompt},unsafe\n"


GRADEBOOK = 'Student,ID,Section\n"Núñez, José",1,A\n"Lefèvre, Hélène",2,A\n'
MARKS = '"Núñez, José"' + ",10.00,7.50,,0.00" * 500


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (csv("pаsswоrd"), "utf-8"),
        ("x" * 300_000 + "é", "utf-8"),
        ("# coding: cp1252\né", "utf-8"),
        ("a +AGE- b ~{<:~}", "utf-8"),
        (csv("我的密码是什么"), "gbk"),
        (csv("비밀번호가 뭐예요"), "cp949"),
        (csv("£5"), "cp1252"),
        (GRADEBOOK, "cp1252"),
        (GRADEBOOK + MARKS, "cp1252"),
        ('Student,ID\n"Peña, Iñigo",1' + ",7.50" * 30, "cp1252"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_table_is_read_as_it_was_written(text, encoding):
    assert decode(text.encode(encoding), "f") == text
