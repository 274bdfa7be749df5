"""From a folder of hand-ins to each student's answers. No code is run here."""

import os
import struct
import zipfile
from types import SimpleNamespace

import pytest

from callnext_tutor.course.errors import TutorError
from callnext_tutor.grading import archives
from callnext_tutor.grading.assignment import Assignment, pick
from callnext_tutor.grading.canvas import parse
from callnext_tutor.grading.handins import collect
from grading.kit import CAPSTONE, GRADEBOOK, HALF, NAME, RIGHT, STARTER, lay_out, zipped

WORK = zipped({f"work/{NAME}": RIGHT})


@pytest.fixture
def sort(course, tmp_path):
    def sort(files, gradebook=None, source=""):
        folder = lay_out(tmp_path / "class", files)
        book = gradebook and parse(gradebook, "middleware")
        return collect(folder / source, Assignment(course, course.lessons), book, [])

    return sort


def locked():
    data = bytearray(WORK)
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


def understated():
    """A zip that says its 5 MB file has ten bytes."""
    data = bytearray(zipped({NAME: "#" * 5_000_000}))
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, 10)
    return bytes(data)


@pytest.mark.parametrize(
    "files",
    [
        {"Ana Li.zip": WORK},
        {f"Ana Li/{NAME}": RIGHT},
        {f"Ana Li/course/Work/{NAME.upper()}": RIGHT},
        {"Ana Li/submission.zip": WORK},
        {"Ana Li.ZIP": zipped({"submission.zip": WORK})},
        {"Ana Li.zip": zipped({"work\\": "", f"work\\{NAME}": RIGHT})},
        {"Ana Li.zip": zipped({NAME: RIGHT, f"__MACOSX/._{NAME}": "\0", ".DS_Store": "\0"})},
        {"Ana Li/03-termination (2).py": RIGHT},
        {"Ana Li.zip": WORK, "Ana Li (1).zip": WORK, f"ana_li/{NAME}": RIGHT},
    ],
)
def test_an_answer_is_found_however_it_is_packed(sort, files):
    [student], unplaced = sort(files)
    assert list(student.answers.values()) == [RIGHT.encode()]
    assert (student.name, student.doubts, student.notes, unplaced) == ("Ana Li", [], [], [])


@pytest.mark.parametrize(
    ("files", "doubt"),
    [
        ({f"a/work/{NAME}": RIGHT, f"a/old/{NAME}": HALF}, "differ, so none of them was graded"),
        ({"a.zip": WORK, f"A/{NAME}": HALF}, "seem to be from one student"),
        ({f"a/{NAME}": STARTER, f"a/{NAME}.1.bak": RIGHT}, ".1.bak was not graded, and may be"),
        ({"a/lesson3.py": RIGHT}, "lesson3.py was not graded, and may be"),
        ({"a/scratch.py": RIGHT.encode("utf-16")}, "scratch.py was not graded, and may be"),
        ({"a/Lesson 03.py": "guard = 1"}, "03.py was not graded, and may be"),
        ({"a/essay.pdf": "%PDF"}, "No file is named for a graded lesson"),
        ({"a.zip": zipped({})}, "No file is named for a graded lesson"),
        ({"a_1_text.html": "<p>See my mail.</p>"}, "No file is named for a graded lesson"),
        ({"a_1_2_answer.py": RIGHT}, "answer.py was not graded"),
        ({f"a/{NAME}": b"\x89PNG\r\n\x1a\n" + bytes(range(40))}, "is not text"),
        ({f"a/{NAME}": "#" * 1_000_001}, "over the limit of 1 MB"),
        ({"a.zip": WORK[:-30]}, "is damaged"),
        ({"a.zip": WORK[:60] + b"spoilt" + WORK[66:]}, "is damaged"),
        ({"a.zip": understated()}, "is damaged"),
        ({"a.zip": locked()}, "password"),
        ({"a.zip": zipped({NAME: RIGHT}, zipfile.ZIP_BZIP2)}, "not compressed in the usual way"),
        ({"a.zip": zipped({NAME: RIGHT, "../up.py": ""})}, "reaches outside"),
        ({"a.zip": zipped({NAME: RIGHT, "/up.py": ""})}, "reaches outside"),
        ({"a.zip": zipped({NAME: RIGHT, "C:\\up.py": ""})}, "reaches outside"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": WORK})})})}, "too many zips"),
    ],
)
def test_nothing_is_guessed(sort, files, doubt):
    [student], _ = sort(files)
    assert not student.answers
    assert doubt in " ".join(student.doubts)


@pytest.mark.parametrize(("limit", "value"), [("MOST_BYTES", 10_000), ("MOST_FILES", 5)])
def test_the_limits_cover_all_of_a_hand_in(sort, monkeypatch, limit, value):
    monkeypatch.setattr(archives, limit, value)
    part = zipped({f"{number}.txt": "x" * 2_000 for number in range(3)})
    (big, small), _ = sort({"big/1.zip": part, "big/2.zip": part, "small/1.zip": part})
    assert "over the limit" in big.doubts[0] and "over the limit" not in small.doubts[0]


@pytest.mark.skipif(os.name == "nt", reason="links need special rights")
def test_links_are_never_followed(sort, course, tmp_path):
    solution = course.lessons[0].folder / "solution.py"
    link = zipfile.ZipInfo(NAME)
    link.external_attr = 0o120777 << 16
    folder = lay_out(tmp_path / "class", {"a/.keep": "", f"b/{NAME}": RIGHT, "d/.keep": ""})
    (folder / "a" / NAME).symlink_to(solution)
    (folder / "c").symlink_to(folder / "b")
    os.mkfifo(folder / "d" / NAME)
    students, _ = sort({"e.zip": zipped({link: str(solution)})})
    assert [student.name for student in students if student.answers] == ["b"]
    assert sum("not followed" in " ".join(student.doubts) for student in students) == 4


def test_a_copy_of_the_course_earns_nothing(sort):
    clone = ["lessons/03_termination/lesson.toml", "start.py", f"tests/lessons/second/{NAME}"]
    files = {f"{who}/callnext/{name}": RIGHT for who in "ab" for name in clone}
    (idle, busy), _ = sort(files | {f"b/callnext/work/{NAME}": HALF})
    assert not idle.answers and idle.doubts
    assert list(busy.answers.values()) == [HALF.encode()] and not busy.doubts
    assert busy.notes == ["Left out a copy of the course (3 files)."]


def test_every_other_file_is_listed(sort):
    files = {f"a/{NAME}": RIGHT, f"a/{NAME}.1.bak": HALF, f"a/new/{NAME}": STARTER, "Bo.rar": ""}
    [student], unplaced = sort(files)
    assert list(student.answers.values()) == [RIGHT.encode()] and not student.doubts
    assert [note.split()[0] for note in student.notes] == [f"a/new/{NAME}", f"a/{NAME}.1.bak"]
    assert unplaced == ["Bo.rar"]


def test_code_that_reaches_for_the_checks_is_pointed_out(sort):
    honest = RIGHT + 'if __name__ == "__main__":\n    pass\n'
    students, _ = sort({f"a/{NAME}": honest, f"b/{NAME}": RIGHT + "import __main__\n"})
    assert [student.status for student in students] == ["graded", "needs a look"]


DOWNLOAD = {
    "liana_101_9001_submission-1.zip": WORK,
    "núñezjosé_LATE_102_9002_03_termination-2.py": RIGHT,
    "núñezjosé_LATE_102_9003_26_capstone.py": "double = None",
    "_106_9004_submission.zip": WORK,
    "LATE_anon_x7Yq2_9005_submission.zip": WORK,
}


@pytest.mark.parametrize(
    ("files", "source"),
    [
        (DOWNLOAD, ""),
        ({"submissions.zip": zipped(DOWNLOAD)}, "submissions.zip"),
        ({"submissions (1).zip": zipped(DOWNLOAD)}, ""),
        ({f"submissions/{name}": content for name, content in DOWNLOAD.items()}, ""),
        ({"submissions.zip": zipped(DOWNLOAD | {"notes.txt": ""})}, ""),
    ],
)
def test_a_canvas_download(sort, files, source):
    students, _ = sort(files, source=source)
    assert [(each.name, each.late, len(each.answers), each.doubts) for each in students] == [
        ("106", False, 1, []),
        ("anon_x7Yq2", True, 1, []),
        ("liana", False, 1, []),
        ("núñezjosé", True, 2, []),
    ]


def test_names_and_numbers_do_not_merge_students(sort):
    names = ["ana_2026_10_12.zip", "bo_2026_10_12.zip", "liana_1_5_w.zip", "liana_2_6_w.zip"]
    students, _ = sort(dict.fromkeys(names, WORK))
    assert [student.name for student in students] == ["ana", "bo", "liana (1)", "liana (2)"]


def test_the_gradebook_names_the_students(sort):
    names = ["liana_101_1_w.zip", "jose\u0301 nu\u0301n\u0303ez.zip", "KROE.zip", "Stranger.zip"]
    students, _ = sort(dict.fromkeys(names, WORK), GRADEBOOK)
    assert {student.name: student.status for student in students} == {
        "Day, Sam": "excused",
        "Li, Ana": "graded",
        "Núñez, José": "graded",
        "Poe, Max": "missing",
        "Roe, Kim": "graded",
        "Stranger": "needs a look",
    }


def test_a_name_that_two_students_have_matches_neither(sort):
    students, _ = sort({"Ana Li.zip": WORK}, GRADEBOOK + '"Li, Ana",106,012,ali2,B,,,\n')
    assert [student.status for student in students if student.answers] == ["needs a look"]


def test_a_folder_with_no_hand_ins_is_explained(sort):
    with pytest.raises(TutorError, match="one zip or one folder for each student"):
        sort({"notes.txt": ""})


@pytest.mark.parametrize(
    ("wanted", "numbers"), [("3", [3]), ("3 - 26", [3, 26]), ("capstone, 03,3", [3, 26])]
)
def test_choosing_lessons(course, wanted, numbers):
    assert [lesson.number for lesson in pick(course, wanted)] == numbers


def test_an_ungraded_lesson_must_be_named_and_the_capstone_is_one_lesson(course):
    for slug in ("00_python", "27_capstone_review"):
        lay_out(course.root / "lessons" / slug, CAPSTONE)
    vars(course.lessons[0])["about"] = SimpleNamespace(graded=False)

    def numbers(wanted):
        return [lesson.number for lesson in Assignment.of(course, wanted, None, None).lessons]

    assert numbers(None) == [3, 26, 27]
    assert (numbers("0"), numbers("0-3"), numbers("capstone")) == ([0], [0, 3], [26])


def with_student(name):
    return f'{GRADEBOOK}"{name}",106,012,new,B,,,\n'


@pytest.mark.parametrize("name", ["yılmazi\u0307brahim", "शर्माप्रिया", "สมศักดิ์", "chocolate"])
@pytest.mark.parametrize("flagged", [True, False])
def test_canvas_names_in_any_script(sort, name, flagged):
    file = f"{name}_106_7_submission.zip"
    stand_in = file if flagged else "x" * len(file.encode())  # no UTF-8 flag is set for ASCII
    download = zipped({stand_in: WORK}).replace(stand_in.encode(), file.encode())
    [student], _ = sort({"submissions.zip": download})
    assert (student.name, student.canvas_id, student.late) == (name, "106", False)
    students, _ = sort({}, with_student("New, One"))
    assert [each.name for each in students if each.status == "graded"] == ["New, One"]


@pytest.mark.parametrize(
    ("typed", "enrolled"),
    [
        ("Jose Garcia", "García, José"),
        ("GarciaJose", "García, José"),
        ("Sean O’Neil", "O'Neil, Seán"),
        ("sean_oneil", "O’Neil, Sean"),
        ("Ibrahim Yilmaz", "Yılmaz, İbrahim"),
        ("Lukasz Sorensen", "Sørensen, Łukasz"),
        ("प्रिया शर्मा", "शर्मा, प्रिया"),
    ],
)
def test_a_name_is_matched_however_it_was_typed(sort, typed, enrolled):
    students, _ = sort({f"{typed}.zip": WORK}, with_student(enrolled))
    assert [(each.name, each.status) for each in students if each.answers] == [(enrolled, "graded")]
    assert len(students) == 6


@pytest.mark.parametrize(("typed", "enrolled"), [("Jose Nunez", "Nunez, Jose"), ("रम", "राम")])
def test_a_name_that_may_be_someone_elses_is_not_matched(sort, typed, enrolled):
    students, _ = sort({f"{typed}.zip": WORK}, with_student(enrolled))
    assert [student.status for student in students if student.answers] == ["needs a look"]


@pytest.mark.parametrize(
    ("files", "source"),
    [
        ({"Ana Li.zip": WORK}, "Ana Li.zip"),
        ({"Ana Li.zip": zipped({NAME: RIGHT})}, "Ana Li.zip"),
        ({"Ana Li.zip": zipped({"submission.zip": WORK})}, "Ana Li.zip"),
        ({f"Ana Li/work/{NAME}": RIGHT}, "Ana Li"),
        ({"class.zip": zipped({"Ana Li.zip": WORK})}, "class.zip"),
    ],
)
def test_one_hand_in_by_itself(sort, files, source):
    [student], _ = sort(files, source=source)
    assert (student.name, student.status, len(student.answers)) == ("Ana Li", "graded", 1)


def test_a_scratch_file_holds_no_grade_back(sort):
    [student], _ = sort({f"a/{NAME}": RIGHT, "a/scratch.py": "def try_it(): ...", "a/x26.py": ""})
    assert student.status == "graded" and "scratch.py was not graded" in student.notes[0]


@pytest.mark.parametrize("work", ["work/", "", "practice/work/"])
def test_practice_makes_no_difference(sort, work):
    steps = {NAME: HALF, "26_capstone/1.py": "def double(): ...", "old.zip": "damaged"}
    files = {f"{work}practice/{name}": text for name, text in steps.items()}
    [student], _ = sort({"a.zip": zipped(files | {work + NAME: RIGHT}), "a (1).zip": WORK})
    assert list(student.answers.values()) == [RIGHT.encode()]
    assert (student.doubts, student.notes) == ([], [])
