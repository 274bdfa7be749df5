"""What the debugger says of a run, moment by moment."""

import pytest

from callnext_tutor.course.prompts import answer_to
from callnext_tutor.terminal.debugger import picture
from kit import COURSE, judged, performed

FIVE = COURSE.find("5")
HEAD = "import asyncio\nfrom callnext import *\nfrom callnext.models import ScriptedModel\n"
TWO_LAYERS = """
async def sign(request, call_next):
    async for update in call_next(request):
        yield update

async def shout(request, call_next):
    async for update in call_next(request):
        yield Text(update.text.upper()) if isinstance(update, Text) else update
"""


def replay_of(source, agent="Agent(ScriptedModel('hi there'), middleware=[sign, shout])", **more):
    source = f"{HEAD}{source}\nLOG = CACHE = []\ndef stack(model):\n    return {agent}\n"
    return performed("chat", FIVE, source, text=["", "Hello"], debug=True, **more).replay


def story(*arguments, **more):
    return [moment.sentence for moment in replay_of(*arguments, **more).moments]


def in_order(sentences, *wanted):
    rest = iter(sentences)
    assert [each for each in wanted if not any(each in said for said in rest)] == [], sentences


def test_one_chunk_climbs_through_two_paused_layers():
    moments = replay_of(TWO_LAYERS).moments
    assert [moment.sentence for moment in moments[:10]] == [
        "The customer sends the request to `sign`, and waits for an update.",
        "`sign` sends the request to `shout`, and waits for an update.",
        "`shout` sends the request to the model, and waits for an update.",
        'The model yields `Text("hi")`.',
        'The loop puts `Text("hi")` in `update`.',
        '`shout` yields `Text("HI")`, and pauses on this line.',
        'The loop puts `Text("HI")` in `update`.',
        '`sign` yields `Text("HI")`, and pauses on this line.',
        'The customer sees `Text("HI")`.',
        "The customer asks `sign` for more. It goes on from the `yield` where it paused.",
    ]
    climbing = moments[5]
    assert [(box.name, box.state, box.line) for box in climbing.boxes] == [
        ("customer", "waiting", 0),
        ("sign", "waiting", 6),
        ("shout", "paused", 11),
        ("model (scripted)", "paused", 0),
    ]
    assert (climbing.flight.box, climbing.seen, climbing.sent) == (2, "", '"Hello"')
    assert [value.name for value in moments[4].values if value.changed] == ["update"]
    assert moments[-1].seen == "HI THERE"


def test_closing_shows_with_the_finally_that_it_runs():
    source = """
async def first(request, call_next):
    async for update in call_next(request):
        yield update
        break

async def tidy(request, call_next):
    try:
        async for update in call_next(request):
            yield update
    finally:
        print("released")
"""
    in_order(
        story(source, "Agent(ScriptedModel('a b'), middleware=[first, tidy])"),
        "`break` leaves the loop.",
        "`first` has no more to yield.",
        "The model is closed before its end.",
        "so `tidy` is closed: `GeneratorExit` is raised",
        'This line prints "released".',
        "`tidy` is closed before its end.",
    )


def test_an_exception_travels_outwards_until_it_is_caught():
    source = f"""{TWO_LAYERS}
async def catch(request, call_next):
    try:
        async for update in call_next(request):
            yield update
    except KeyError:
        pass
    except ModelError:
        yield Text("Sorry.")
"""
    in_order(
        story(source, "Agent(ScriptedModel(ModelError('down')), middleware=[catch, sign])"),
        "The model fails with `ModelError: down`.",
        "The `ModelError` reaches `sign`",
        "The `ModelError` leaves `sign`",
        "The `ModelError` reaches `catch`",
        "is for another kind of exception",
        "This `except` catches the exception.",
        '`catch` yields `Text("Sorry.")`',
    )


def test_a_stop_becomes_an_update():
    source = (
        f"{TWO_LAYERS}\nasync def halt(request, call_next):\n    raise Stop('enough')\n    yield"
    )
    in_order(
        story(source, "Agent(model, middleware=[sign, halt])"),
        "This line raises `Stop: enough`.",
        "into a `Stopped` update",
        'The loop puts `Stopped("enough")` in `update`.',
    )


def test_a_round_of_tools_shows_the_loop_the_tool_layer_and_the_tool():
    source = """
def weather(city: str):
    return f"Rain in {city}."

async def watch(request, call_next):
    result = await call_next(request)
    return result
"""
    model = "ScriptedModel(ToolCall('1', 'weather', {'city': 'Oslo'}), 'Wet.')"
    in_order(
        story(source, f"Agent({model}, tools=[weather], tool_middleware=[watch])"),
        'The model yields `ToolCall weather(city="Oslo")`.',
        "The agent loop passes the call to `watch`",
        "`watch` passes the call to `weather`",
        '`weather` returns `"Rain in Oslo."`.',
        '`result` is now `ToolResult("Rain in Oslo.")`.',
        "The agent loop sends the request to the model",
        'The customer sees `Text("Wet.")`.',
    )


def test_two_calls_that_overlap_stand_side_by_side():
    source = """
async def slow(request):
    await asyncio.sleep(0)
    yield Text(request.text)

async def both(request, call_next):
    ask = lambda text: collect(call_next(request.replace(text=text)))
    replies = await asyncio.gather(ask("a"), ask("b"))
    yield Text(replies[0].text + replies[1].text)
"""
    moments = replay_of(source, "Agent(slow, model_middleware=[both])").moments
    assert [2, 2] in [[box.depth for box in m.boxes if box.kind == "model"] for m in moments]
    assert moments[-1].seen == "ab"


def test_a_layer_that_returns_the_stream_lets_updates_pass():
    source = "def plain(request, call_next):\n    return call_next(request)"
    in_order(
        story(source, "Agent(ScriptedModel('hi'), middleware=[plain])"),
        "`plain` returns the stream from `call_next`",
        "`plain` sends the request to the model",
        '`plain` passes on `Text("hi")`.',
    )


def test_a_loop_that_goes_on_and_on_still_shows_its_start():
    source = "async def spin(request, _):\n for n in range(60_000):\n  pass\n yield Text('')"
    replay = replay_of(source, "Agent(model, middleware=[spin])")
    assert replay.cut and 500 < len(replay.moments) < 2001
    assert replay.moments[1].sentence == "The loop puts `0` in `n`."


def test_the_layers_can_be_reordered_and_the_text_cut_elsewhere():
    replay = replay_of(TWO_LAYERS, order=["shout", "sign"], chunk_size=3)
    assert (replay.stacks, replay.chunks) == ([["shout", "sign"]], ["hi ", "the", "re"])
    assert [box.name for box in replay.moments[0].boxes[1:3]] == ["shout", "sign"]
    assert replay_of(TWO_LAYERS, cuts=[1]).chunks == ["h", "i there"]


def test_with_no_prompt_it_shows_the_run_of_the_first_failing_check():
    three = COURSE.find("3")
    leaky = three.read("solution.py").replace("        return\n", "")
    in_order(
        [moment.sentence for moment in performed("check", three, leaky, debug=True).replay.moments],
        "`topic_guard` yields `Refusal(",
        "It goes on from the `yield` where it paused.",
        "`topic_guard` sends the request to the model",
    )


@pytest.mark.parametrize("size", [(79, 24), (59, 20), (100, 50)])
def test_every_moment_fits_the_screen_and_marks_the_line_without_colour(size):
    replay = replay_of(TWO_LAYERS)
    for at in range(len(replay.moments)):
        rows = [row.plain for row in picture(replay, at, *size)]
        assert len(rows) == size[1] and max(map(len, rows)) <= size[0]
        assert any(row.startswith("▶") for row in rows)


def test_a_retry_after_a_timeout_belongs_to_the_same_run():
    source = f"""{HEAD}
from callnext.clock import run_on_fake_clock
from callnext.middleware import retry, timeout
from callnext_tutor.demo import show

async def stuck(request):
    await asyncio.sleep(60)
    yield Text("Too late.")

async def ask():
    await show(Agent(lambda r: stuck(r), model_middleware=[retry(3), timeout(5)]), "Hello")

run_on_fake_clock(ask())
"""
    [trace] = performed("script", FIVE, source).blocks
    assert [row.depth for row in trace.rows if row.mark == "model"] == [2, 2, 2]


def test_a_step_that_passes_draws_the_run_that_its_starter_got_wrong():
    lesson = COURSE.find("16")
    [trace] = judged(lesson, answer_to(lesson, "approve"), traced=True, step="approve").blocks
    assert trace.before[0].text == "Run `tidy`."
    assert [row.mark for row in trace.rows if row.name.startswith("Bash")] == ["skipped"]
