import asyncio

from waterfall import Waterfall

from callnext.clock import run_on_fake_clock
from callnext_tutor.terminal.screen import STAND_INS


def drawn(capsys, work, *attributes):
    async def record():
        waterfall = Waterfall()
        await work(waterfall.provider.get_tracer("test"))
        waterfall.draw(*attributes)
        waterfall.draw()

    run_on_fake_clock(record())
    *rows, _, second = capsys.readouterr().out.strip().splitlines()
    assert second == "No span was started."
    return rows


def test_bars_are_to_scale_and_children_follow_their_parent(capsys):
    async def work(tracer):
        async def step(name, delay, seconds):
            await asyncio.sleep(delay)
            with tracer.start_as_current_span(name):
                await asyncio.sleep(seconds)
                tracer.start_span(f"in {name}", attributes={"callnext.outcome": "error"}).end()

        with tracer.start_as_current_span("run"):
            await asyncio.gather(step("a", 0, 2), step("b", 1, 3))

    assert drawn(capsys, work) == [
        "run                            ████████████████████████████  4.0 s",
        "  a                            ██████████████··············  2.0 s",
        "    in a                       ··············█·············  0.0 s error",
        "  b                            ·······█████████████████████  3.0 s",
        "    in b                       ···························█  0.0 s error",
    ]


def test_an_odd_span_keeps_the_picture_whole_and_the_terminal_safe(capsys):
    async def work(tracer):
        tracer.start_span("\x1b[2J" + "x" * 99, attributes={"shown": "\x1b[2J", "other": 1})

    row, attribute = drawn(capsys, work, "shown", "missing")
    assert row.startswith(r"\x1b[2Jxx") and row.endswith("0.0 s not ended") and len(row) < 80
    assert attribute == r"  shown = '\x1b[2J'"
    assert (row + attribute).translate(dict.fromkeys(map(ord, STAND_INS))).isascii()
