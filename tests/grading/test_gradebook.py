import csv

import pytest

from callnext_tutor.course.errors import TutorError
from callnext_tutor.grading.canvas import parse, read_gradebook
from callnext_tutor.grading.sheets import sheet
from grading.kit import GRADEBOOK

ONE = "Student,ID,SIS Login ID,Section,Lab (5)\nPoints Possible,,,,20\nAna,1,ali,A,{}\n"


@pytest.mark.parametrize(
    "saved",
    [
        GRADEBOOK.encode("utf-8-sig"),
        GRADEBOOK.replace("\n", "\r\n").encode("cp1252"),
        GRADEBOOK.replace(",", "\t").replace("\t ", ", ").encode("utf-16"),
        GRADEBOOK.replace(",", ";").replace("; ", ", ").replace(".00", ",00").encode(),
        f"{GRADEBOOK}Total,,,,,,9.00,\n".encode(),
        GRADEBOOK.replace(",101,", ",101.0,").encode(),
        f"Spring term\n\n{GRADEBOOK},,,,\n".encode(),
    ],
)
def test_an_export_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "export.csv").write_bytes(saved)
    assert read_gradebook(tmp_path / "export.csv", "77") == parse(GRADEBOOK, "Middleware")


def test_columns_in_any_order_and_case_go_back_as_canvas_wants_them():
    header, *rows = (row[::-1] for row in csv.reader(GRADEBOOK.splitlines()))
    header = [title if "(" in title else title.upper() for title in header]
    assert parse(sheet([header, *rows]), "77") == parse(GRADEBOOK, "77")
    assert parse(ONE.format(""), None).entries["1"].cells == ["Ana", "1", "", "ali", "A"]


def test_names_in_two_columns():
    text = "LastName,FirstName,ID,Section,Lab (5)\nPoints Possible,,,,20\nLi,Ana,1,A,\n"
    assert parse(text, None).entries["1"].name == "Li, Ana"


def test_the_only_assignment_needs_no_naming_unless_it_has_grades():
    assert parse(ONE.format(""), None).header[-1] == "Lab (5)"
    with pytest.raises(ValueError, match="--assignment"):
        parse(ONE.format("12.00"), None)


@pytest.mark.parametrize(
    ("text", "assignment", "cause"),
    [
        (GRADEBOOK, None, r"It has: Middleware \(77\); Essay \(78\)\."),
        (GRADEBOOK, "Midleware", "It has: Middleware"),
        (GRADEBOOK.replace("50.00", "0.00"), "77", 'Points Possible is "0.00"'),
        (GRADEBOOK.replace("102", "101"), "77", 'row 5, the ID of "Núñez, José"'),
        (GRADEBOOK.replace("Points Possible", ""), "77", 'no row "Points Possible"'),
        ("name,grade\nAna,3\n", None, 'the columns "ID" and "Section"'),
        (GRADEBOOK.replace('"Roe, Kim"', '"Roe, Kim'), "77", "row 6 has a stray or unclosed"),
        (GRADEBOOK.replace("A,,9.00", "A,B,,9.00"), "77", "row 4 has more cells"),
    ],
)
def test_an_export_that_cannot_be_used_says_why(tmp_path, text, assignment, cause):
    (tmp_path / "export.csv").write_text(text, "utf-8")
    with pytest.raises(TutorError, match=cause):
        read_gradebook(tmp_path / "export.csv", assignment)


def test_no_cell_is_a_formula():
    cells = ["=1+1", " @SUM(A1)", "-2", "+3", "a;=1", "Anne-Marie", "0.5"]
    assert sheet([cells]) == "'=1+1,' @SUM(A1),'-2,'+3,a;'=1,Anne-Marie,0.5\r\n"
