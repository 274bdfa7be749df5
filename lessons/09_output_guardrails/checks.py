import asyncio

from callnext import Agent, Refusal, Text, Usage
from callnext.testing import FakeNext, every_cut, run_layer
from callnext_tutor.checking import rules


def expect(work, chunks, expected, advice):
    got = run_layer(work.keep_it_short, "Tell me.", FakeNext(*chunks)).text
    assert got == expected, (
        f"The model gave the chunks {chunks}. Your layer gave {got!r}, not {expected!r}. {advice}"
    )


def test_cuts_after_two(work):
    """A long reply ends with its second sentence"""
    advice = "Keep the chunk up to the mark that ends sentence two, and nothing after it. Then leave the whole layer, with `return`."
    expect(work, ["Yes. It is. Go now."], "Yes. It is.", advice)
    advice = "Yield each piece of text once. At the cut, leave the whole layer, with `return`."
    expect(work, ["Hi! ", "Lost? Call ", "us."], "Hi! Lost?", advice)
    advice = "Line breaks and tabs are white space too, as .isspace() knows."
    for gap in ("\n", "\t", "\r\n"):
        expect(work, [f"Hi! Lost?{gap}Call us."], "Hi! Lost?", advice)


def test_knows_a_sentence(work):
    """Only a mark with white space after it ends a sentence"""
    advice = "Count a mark only when the very next character is white space."
    expect(work, ["It is $3.50. Pay. Go."], "It is $3.50. Pay.", advice)
    expect(work, ["Hm... Why?! Ask."], "Hm... Why?!", advice)
    advice = "Two spaces end one sentence, and both stay in the text."
    expect(work, ["Hm.  Why? Ask."], "Hm.  Why?", advice)
    advice = 'No mark stands before the first space. Note that "" is `in` every str.'
    expect(work, [" One. Two. Three."], " One. Two.", advice)


def test_any_chunks(work):
    """The result is the same wherever the chunks end"""
    advice = (
        "A chunk can end between a mark and what follows it. "
        "Remember the count, and the last character, from chunk to chunk."
    )
    for chunks in every_cut("Go. Pay 3.5! No. Ok"):
        expect(work, chunks, "Go. Pay 3.5!", advice)
    chunks, advice = ["Hi.", "", " Yes. No."], "A chunk can be empty."
    try:
        expect(work, chunks, "Hi. Yes.", advice)
    except IndexError:
        raise AssertionError(
            f"The model gave the chunks {chunks}, and your layer raised IndexError. {advice}"
        ) from None


def test_leaves_the_rest(work):
    """A short reply keeps its text, and other updates pass"""
    for reply in (
        (Text("One. "), Text("And two."), Usage(5, 4)),
        (Text("No  mark\n"), Text(" at all"), Usage(5, 4)),
        (Refusal("No. Not that. Sorry."),),
    ):
        got = run_layer(work.keep_it_short, "Hi", FakeNext(*reply)).updates
        texts = [
            "".join(u.text for u in each if isinstance(u, Text))
            for each in (got, reply)
        ]
        others = [u for u in got if not isinstance(u, Text)]
        assert texts[0] == texts[1] and others == [reply[-1]], (
            f"The model gave {list(reply)}, and your layer gave {list(got)}. "
            "Count only inside a Text, and yield every update that you do not cut."
        )


def test_streams_and_stops(work):
    """Text goes out at once, and reading stops at the cut"""
    fake = FakeNext("It ", "is ", "warm. ", "Go. ", *["More. "] * 20)

    async def read():
        stream = Agent(fake, middleware=[work.keep_it_short]).stream("Hi")
        return [fake.sent async for _ in stream]

    sent = asyncio.run(read())
    assert sent[:1] == [1], (
        "The model gave 24 chunks, and the caller did not get the first before you read the second. "
        "Yield each chunk as it comes, without waiting for the end of its sentence."
    )
    assert fake.sent <= 5, (
        f"Sentence two ended in chunk 4, and your layer read {fake.sent} of 24. "
        "You pay for what you read. At the cut, leave the whole layer, with `return`."
    )


def test_ends_as_the_run_does(work):
    """An error reaches the caller, and a customer can leave"""
    rules.passes_errors_on(work.keep_it_short, "Hi")
    rules.lets_the_reader_leave(work.keep_it_short, "Hi")


def test_keeps_runs_apart(work):
    """Two customers at once each get two sentences"""
    replies = {
        "Porto?": ["Go.", " See it.", " Eat."],
        "Oslo?": ["It is", " cold. ", "Dress well. ", "Ski."],
    }
    rules.keeps_runs_apart(lambda: work.keep_it_short, replies)
