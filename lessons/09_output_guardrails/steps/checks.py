from callnext import Usage
from callnext.testing import FakeNext, run_layer


def test_count_down(work):
    """A reply is cut after 20 characters, and only if it is longer"""
    for chunks, expected in (
        (
            ["See the ", "old town. "] * 2,
            "See the old town. Se... [truncated]",
        ),
        (["Take the tram ", "to it."], "Take the tram to it."),
    ):
        got = run_layer(
            work.cut_off, "Porto?", FakeNext(*chunks, Usage(5, 5))
        ).text
        assert got == expected, (
            f"The model gave the chunks {chunks}. Your layer gave {got!r}, not {expected!r}. "
            "Once a Text is known to fit, take its length from `room`."
        )


def test_two_spaces(work):
    """Two spaces become one, wherever the chunks end"""
    for chunks in (["Gate  4"], ["Gate ", " 4"], ["Gate", " ", " ", "4"]):
        got = run_layer(work.one_space, "Where?", FakeNext(*chunks)).text
        assert got == "Gate 4", (
            f"The model gave the chunks {chunks}. Your layer gave {got!r}, not 'Gate 4'. "
            "What does `previous` hold when a new chunk begins?"
        )
