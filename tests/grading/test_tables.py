import pytest

from callnext_tutor.course.tables import find_header, rows_of


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_the_header_is_found_under_a_title(delimiter):
    text = 'Term 1\n\nNAME, Id\n"Li, Ana",7\n'.replace(",", delimiter)
    assert find_header(text, ("ID", "name")) == (delimiter, 3, ["name", "id"])
    assert list(rows_of(text, delimiter))[-1] == (4, [f"Li{delimiter} Ana", "7"])


@pytest.mark.parametrize(
    ("text", "cause"), [("a,c", 'the columns "a" and "b"'), ("\na,b,B", 'row 2 names "b" twice')]
)
def test_a_header_that_cannot_be_used(text, cause):
    with pytest.raises(ValueError, match=cause):
        find_header(text, ("a", "b"))
