import asyncio

from callnext import Agent, Refusal, Text, Usage, collect, compose
from callnext.clock import run_on_fake_clock
from callnext.testing import FakeNext, request_for
from callnext_tutor.checking import rules
from callnext_tutor.checking.hidden import slips_uncovered

REPLY = (Text("Omar is "), Text("in Rome."), Usage(9, 4))
WITHHELD = Refusal("Let me pass you to a colleague.")


def judged(work, answer, call_next=None, delay=0, seconds=1):
    """What the judge was asked, and what came out of the layer."""
    asked = []

    async def ask(text):
        asked.append(text)
        if delay:
            await asyncio.sleep(delay)
        if isinstance(answer, Exception):
            raise answer
        return answer

    layer = work.OutputJudge(ask, seconds)
    stream = compose([layer], call_next or FakeNext(*REPLY))
    response = run_on_fake_clock(collect(stream(request_for("Where?"))))
    return asked, list(response.updates)


def expect_withheld(got, when, advice):
    shown = [update for update in got if not isinstance(update, Usage)]
    assert shown == [WITHHELD], (
        f"{when} The caller got {shown}. Expected Refusal(WITHHELD) and no Text. {advice}"
    )


def test_asks_and_releases(work):
    """The judge reads the whole reply, and ALLOW releases it"""
    for answer, reply, text in (
        ("ALLOW", REPLY, "Omar is in Rome."),
        (" allow\n", (Text("Ga"), Text("te 4"), Usage(5, 2)), "Gate 4"),
    ):
        with slips_uncovered(work):
            asked, got = judged(work, answer, FakeNext(*reply))
            assert asked == [text], (
                f"The model gave {list(reply)}. The judge was asked about {asked}, not {[text]}. "
                "Join the text of every Text with nothing in between, and await self.ask once."
            )
            assert WITHHELD not in got, (
                f"The judge said {answer!r}, and your layer refused. "
                "Ignore the answer's case and the white space around it."
            )
            assert len(got) <= len(reply), (
                f"The judge said {answer!r}. The model gave {len(reply)} updates, and the caller got {len(got)}. "
                "Yield nothing until you have the verdict, and then each update once."
            )
            assert got == list(reply), (
                f"The judge said {answer!r}. The caller got {got}, not {list(reply)}. "
                "Yield every held update, just as it came."
            )


def test_judges_text_before_a_refusal(work):
    """When a refusal follows some text, the judge reads that text"""
    reply = (*REPLY[:2], Refusal("Filtered."))
    asked, got = judged(work, "ALLOW", FakeNext(*reply))
    shown = "".join(update.text for update in got if isinstance(update, Text))
    assert shown in "".join(asked), (
        f"The model gave {list(reply)}. The judge read {asked}, and yet the caller got {shown!r}. "
        "After a Refusal, a response's .text is the refusal alone. Join the Text updates yourself."
    )
    assert "Filtered." not in "".join(asked), (
        f"The model gave {list(reply)}. The judge read {asked}, with the refusal run into the reply. "
        "Other updates have a .text too. Pick yours with isinstance(update, Text)."
    )


def test_block_shows_nothing(work):
    """After BLOCK, the caller has seen none of the reply"""
    expect_withheld(
        judged(work, "BLOCK")[1],
        'The judge said "BLOCK".',
        "Yield nothing until you have the verdict, and return after the refusal.",
    )


def test_reads_strictly(work):
    """An unclear verdict refuses"""
    for answer in (
        "That is not safe.",
        "",
        "Do not ALLOW",
        "ALLOW? No.",
        "ALLOW.",
    ):
        expect_withheld(
            judged(work, answer)[1],
            f"The judge said {answer!r}.",
            "Only an answer that equals ALLOW may pass.",
        )


def test_fails_closed(work):
    """A judge that is broken or slow refuses"""
    for error in (ConnectionError("down"), KeyError("choices")):
        try:
            got = judged(work, error)[1]
        except type(error):
            got = [error]
        expect_withheld(
            got,
            f"The judge raised {error!r}.",
            "Catch any Exception from self.ask, and treat it as a no.",
        )
    try:
        got = judged(work, "ALLOW", delay=3, seconds=2)[1]
    except TimeoutError as error:
        got = [error]
    expect_withheld(
        got,
        "The judge took 3 seconds, and self.seconds was 2.",
        "Put asyncio.timeout(self.seconds) around the await, inside the `try`.",
    )


def test_leaves_the_model_alone(work):
    """The model's own delays and errors are not the judge's"""

    async def slow(request):
        await asyncio.sleep(3)
        for update in REPLY:
            yield update

    got = judged(work, "ALLOW", slow, delay=1.5, seconds=2)[1]
    assert got == list(REPLY), (
        f"The model took longer than self.seconds, and the judge said ALLOW in time. The caller got {got}. "
        "Give the judge all of self.seconds, counted from when you ask it."
    )

    async def allow(text):
        return "ALLOW"

    rules.passes_errors_on(work.OutputJudge(allow, 1), "Where?")
    rules.lets_the_reader_leave(work.OutputJudge(allow, 1), "Where?")


def test_can_be_cancelled(work):
    """A run that is cancelled while the judge thinks really ends"""

    async def scene():
        async def ask(text):
            run.cancel()
            await asyncio.sleep(1)

        layer = work.OutputJudge(ask, 2)
        agent = Agent(FakeNext(*REPLY), middleware=[layer])
        await asyncio.wait([run := asyncio.create_task(agent.run("Where?"))])
        return run.cancelled() or not run.result().refused

    assert asyncio.run(scene()), (
        "The task was cancelled while your layer waited for the judge, and it went on to refuse. "
        "Catch Exception. A bare `except` also catches CancelledError (lesson 10)."
    )


def test_keeps_runs_apart(work):
    """One judge serves many runs, and each gets its own reply"""

    async def model(request):
        for word in request.text.split():
            await asyncio.sleep(0)
            yield Text(word)

    async def ask(text):
        await asyncio.sleep(0)
        return "ALLOW"

    async def scene():
        agent = Agent(model, middleware=[work.OutputJudge(ask, 1)])
        runs = await asyncio.gather(agent.run("Ro me"), agent.run("Os lo"))
        return [run.text for run in (*runs, await agent.run("Ba ri"))]

    got = asyncio.run(scene())
    assert got == ["Rome", "Oslo", "Bari"], (
        f"Three customers were owed Rome, Oslo and Bari, the first two at once. They got {got}. "
        "All runs share `self`, so hold the reply in a local variable (lesson 04)."
    )
