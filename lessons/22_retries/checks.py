import ast
import asyncio

from callnext import ModelError, Refusal, Stop, Text, Usage, collect, compose
from callnext.clock import run_on_fake_clock
from callnext.testing import FakeNext, request_for
from callnext_tutor.checking import rules
from callnext_tutor.checking.work import source_of

RESTING = "The help desk is having trouble. Please try again in a minute."
REPLIES = {
    "an answer": (Text("Two "), Text("seats."), Usage(6, 2)),
    "busy": (ModelError("busy", transient=True),),
    "a timeout": (TimeoutError(),),
    "half an answer, then busy": ("Two ", ModelError("busy", transient=True)),
    "a prompt too long": (ModelError("too long"),),
    "a KeyError": (KeyError("bug"),),
    "a Stop": (Stop("over budget"),),
}
UPTIME = 1000  # so that a rest counted from 0 is long over
SLOW, LEFT = "a timeout that takes 30 s", "a reader who leaves"


class SlowNext(FakeNext):
    async def __call__(self, request):
        await asyncio.sleep(30)
        async for update in super().__call__(request):
            yield update


def rests_after(work, *story):
    """Play these calls and pauses to a new breaker. Is one more refused?"""

    async def ask(breaker, fake):
        try:
            return await collect(compose([breaker], fake)(request_for("Hi")))
        except Exception as error:
            if error not in fake.reply:
                raise

    async def play():
        await asyncio.sleep(UPTIME)
        breaker = work.Breaker()
        for event in story:
            if event == LEFT:
                stream = compose([breaker], FakeNext())(request_for("Hi"))
                await anext(stream, None)
                await stream.aclose()
            elif event == SLOW:
                await ask(breaker, SlowNext(TimeoutError()))
            elif isinstance(event, str):
                await ask(breaker, FakeNext(*REPLIES[event]))
            else:
                await asyncio.sleep(event)
        response = await ask(breaker, fake := FakeNext())
        assert fake.calls or response.updates == (Refusal(RESTING),), (
            f"{told(story)} Your breaker then gave {list(response.updates)}. "
            "A resting breaker yields one Refusal(RESTING)."
        )
        assert not (fake.calls and response.refused), (
            f"{told(story)} Your breaker refused the next call, but it also used `call_next`. "
            "Is there a `return` after the `yield`?"
        )
        return response.refused

    return run_on_fake_clock(play())


def told(story):
    events = (e if isinstance(e, str) else f"{e} s pass" for e in story)
    return f"In turn: {'; '.join(events)}."


def or_in_except(work):
    """Python accepts `except A or B`, and the slip shows only as a wrong count."""
    for node in ast.walk(ast.parse(source_of(work).text)):
        if isinstance(node, ast.ExceptHandler) and isinstance(
            node.type, ast.BoolOp
        ):
            names = [ast.unparse(each) for each in node.type.values]
            return (
                f"On line {node.lineno}, `except {ast.unparse(node.type)}` catches only one of "
                f"them, because Python works out that expression first. Write a tuple: "
                f"`except ({', '.join(names)})`."
            )
    return ""


def test_rests_after_three(work):
    """Three failures in a row start a rest, and two do not"""
    advice = or_in_except(work) or (
        "Count each such failure on `self`, and clear the count only when a reply has ended. "
        "A rest ends at now() + REST, so note that time. A sleep would use up the rest inside the failing call."
    )
    for failure in ("busy", "a timeout", "half an answer, then busy"):
        story = [failure] * 3
        assert rests_after(work, *story), (
            f"{told(story)} Your breaker let the next call through, and should refuse it. "
            + advice
        )
        assert not rests_after(work, *story[:2]), (
            f"{told(story[:2])} A new breaker then refused a call, before LIMIT was reached. "
            "Does each Breaker start with a count of its own?"
        )


def test_starts_awake(work):
    """A new breaker is not resting, whatever the clock says"""

    async def first_call():
        stream = compose([work.Breaker()], FakeNext())(request_for("Hi"))
        return await collect(stream)

    assert not run_on_fake_clock(first_call()).refused, (
        "A new breaker refused its first call, while now() was 0. A clock can start there, "
        "so 0 does not mean a long time ago. Keep the time at which the rest ends, and rest only while now() < that."
    )


def test_is_transparent(work):
    """Updates come as they are sent, and failures reach the caller"""

    async def read(fake):
        got = []
        await asyncio.sleep(UPTIME)
        try:
            stream = compose([work.Breaker()], fake)(request_for("Hi"))
            async for update in stream:
                got.append((update, fake.sent))
        except Exception as error:
            if error not in fake.reply:
                raise
            return got, error
        return got, None

    reply = REPLIES["an answer"]
    got, _ = run_on_fake_clock(read(FakeNext(*reply)))
    assert got == list(zip(reply, (1, 2, 3), strict=True)), (
        f"`call_next` gave {list(reply)}. Your breaker lost, changed or held back some of them. "
        "Yield each update inside the loop."
    )
    for name in ("busy", "a timeout", "a prompt too long"):
        _, error = run_on_fake_clock(read(fake := FakeNext(*REPLIES[name])))
        assert error and fake.calls == 1, (
            f"`call_next` raised {fake.reply[0]!r}. Your breaker swallowed it or tried again. "
            "Use `call_next` once, and end the `except` block with `raise`."
        )
    rules.passes_errors_on(work.Breaker(), "Hi")
    rules.lets_the_reader_leave(work.Breaker(), "Hi")


def test_success_clears(work):
    """An answer clears the count"""
    story = ["busy", "busy", "an answer", "busy", "busy"]
    assert not rests_after(work, *story), (
        f"{told(story)} Your breaker refused the next call, though no three failures came "
        "in a row. Set the count to 0 after the loop."
    )


def test_knows_what_counts(work):
    """Other errors neither add to the count nor clear it"""
    for other in ("a prompt too long", "a KeyError", "a Stop", LEFT):
        story = [other] * 3
        assert not rests_after(work, *story), (
            f"{told(story)} Your breaker refused the next call, though the provider is fine. "
            "Count only a TimeoutError, or a ModelError whose `transient` is true."
        )
        story = ["busy", "busy", other, "busy"]
        assert rests_after(work, *story), (
            f"{told(story)} Your breaker let the next call through, after three failures that "
            "count. Only a call that ends with no exception clears the count."
        )


def test_rest_ends(work):
    """The rest lasts 30 seconds from the last failure"""
    down = ["busy", 50, "busy", 50, "busy"]
    story = [*down, 29]
    assert rests_after(work, *story), (
        f"{told(story)} Your breaker let the next call through, and should still be resting."
    )
    story = ["busy", "busy", SLOW, 1]
    assert rests_after(work, *story), (
        f"{told(story)} Your breaker let the next call through. The rest starts when the call "
        "fails, so read now() then, and not before the loop."
    )
    story = [*down, 31]
    assert not rests_after(work, *story), (
        f"{told(story)} Your breaker still refused. The checks run on a fake clock, so compare "
        "readings of now(); the `time` module will not see the seconds pass."
    )
    assert not rests_after(work, *down, 20, "an answer", 11), (
        "Your breaker refused a call 20 s into its rest, and was still resting at 31 s. "
        "A refusal is not a failure, so it must not move the end of the rest."
    )


def test_after_the_rest(work):
    """After a rest, one failure starts another and one answer ends it all"""
    rested = ["busy", "busy", "busy", 31]
    story = [*rested, "a timeout"]
    assert rests_after(work, *story), (
        f"{told(story)} Your breaker let the next call through, though the provider is still "
        "down. Keep the count through the rest, and test for LIMIT or more."
    )
    story = [*rested, "a prompt too long"]
    assert not rests_after(work, *story), (
        f"{told(story)} Your breaker began another rest. Only a failure that counts may start one."
    )
    story = [*rested, "an answer", "busy"]
    assert not rests_after(work, *story), (
        f"{told(story)} Your breaker refused the next call. The answer should have cleared "
        "the count."
    )
