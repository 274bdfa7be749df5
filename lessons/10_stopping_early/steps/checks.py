import asyncio
from contextlib import aclosing

from callnext import Agent, Text
from callnext.clock import run_on_fake_clock
from callnext.testing import FakeNext, run_layer
from callnext_tutor.checking import rules


def expect_released(work):
    for ending, run in (
        ("the model failed", rules.passes_errors_on),
        ("the reply was read to its end", rules.keeps_streaming),
        ("the customer left", rules.lets_the_reader_leave),
    ):
        try:
            run(work.seat_hold, "Any seats?")
        except ValueError:
            raise AssertionError(
                f'Sent "Any seats?", and {ending}. The seat was released twice. '
                "`finally` runs for every ending, so no other line needs to release it."
            ) from None
        assert not work.HELD, (
            f'Sent "Any seats?", and {ending}. HELD still holds {work.HELD}. '
            "Which clause runs however the `try` ends?"
        )


def test_seat(work):
    """The seat is released once, however the run ends"""
    expect_released(work)


def test_goodbye(work):
    """A customer can leave, and a whole reply ends with the goodbye"""
    expect_released(work)
    got = run_layer(work.seat_hold, "Hi", FakeNext("Two ", "seats.")).text
    assert got == "Two seats. Goodbye.", (
        f'Sent "Hi". The reply was "{got}", not "Two seats. Goodbye." '
        "Yield the goodbye once, after the loop."
    )


def test_close_it(work):
    """The model is closed by the time that `first_update` returns"""
    model = FakeNext("Yes, ", "it ", "is.")

    async def call():
        return await work.first_update(Agent(model)), model.closed

    got, closed = asyncio.run(call())
    assert got == Text("Yes, ") and model.sent == 1, (
        f"`first_update` read {model.sent} updates and returned {got!r}. "
        "It should read only the first, and return it."
    )
    assert closed, (
        "`first_update` returned, and the model's stream was still open. "
        "Leaving the loop only leaves it paused. Use `aclosing`."
    )


def ending_of(work, model_takes, reader_takes):
    async def model(request):
        yield Text("Let me ")
        await asyncio.sleep(model_takes)
        yield Text("see.")

    async def read():
        text, agent = "", Agent(model, middleware=[work.patient])
        try:
            async with aclosing(agent.stream("Hi")) as stream:
                async for update in stream:
                    text += update.text if isinstance(update, Text) else ""
                    await asyncio.sleep(reader_takes)
        except (TimeoutError, asyncio.CancelledError) as error:
            return type(error).__name__
        return text

    return run_on_fake_clock(read())


def test_each_wait__reader(work):
    """A slow reader gets the whole reply"""
    got = ending_of(work, model_takes=0, reader_takes=60)
    assert got == "Let me see.", (
        f"The model was quick, and the reader took a minute for each chunk. It got {got!r}, "
        "not 'Let me see.' Yield each update inside the loop, but outside the timeout."
    )


def test_each_wait__model(work):
    """A model that stalls gives a TimeoutError"""
    got = ending_of(work, model_takes=60, reader_takes=0)
    assert got == "TimeoutError", (
        f"The model was silent for a minute. The reader got {got!r}, and no TimeoutError. "
        "Keep the `anext` inside a timeout of 30 seconds."
    )
