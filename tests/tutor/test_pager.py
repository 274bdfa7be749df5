from rich.text import Text

from callnext_tutor.terminal.pager import screens


def cut(lines, *arguments):
    return [[row.plain for row in screen] for screen in screens([*map(Text, lines)], *arguments)]


def test_a_trace_that_fits_stays_with_its_heading():
    first, second = (["", f"── {title} ──", "", *["│"] * 5] for title in ("One", "Two"))
    assert cut([*first, *second], 12) == [first, second]


def test_a_longer_one_is_cut_where_asked_and_nothing_is_lost():
    lines = [str(number) for number in range(25)]
    assert cut(lines, 10) == [lines[:10], lines[10:20], lines[20:]]
    assert cut(lines, 10, 7) == [lines[:7], lines[7:17], lines[17:]]
