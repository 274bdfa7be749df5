from callnext_tutor.pager import screens


def test_a_trace_that_fits_stays_with_its_heading():
    first, second = (["", f"── {title} ──", "", *["│"] * 5] for title in ("One", "Two"))
    assert list(screens([*first, *second], 12)) == [first, second]


def test_a_longer_one_is_cut_and_nothing_is_lost():
    lines = [str(number) for number in range(25)]
    assert list(screens(lines, 10)) == [lines[:10], lines[10:20], lines[20:]]
