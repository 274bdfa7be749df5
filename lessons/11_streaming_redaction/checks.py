import asyncio
import re

from callnext import Text, Usage, collect, compose
from callnext.testing import FakeNext, every_cut, request_for
from callnext_tutor.checking import rules
from callnext_tutor.checking.work import source_of

DOLLAR = r" In a regex, $ also matches before a last newline, and \Z does not."


def expected(text):
    return re.sub(r"BK-\d{6}", "[booking]", text)


def stream(work, call_next):
    return compose([work.hide_codes], call_next)(request_for("Hello"))


async def read(work, *reply):
    return await collect(stream(work, FakeNext(*reply)))


async def compare(work, cuts, cause):
    for chunks in cuts:
        got = (await read(work, *chunks)).text
        want = expected("".join(chunks))
        if got != want and want.startswith(got):
            cause = "The end is missing. When the loop ends, yield whatever you still hold."
        if got + "\n" == want:
            cause += DOLLAR
        assert got == want, (
            f"The model gave the chunks {chunks}. The caller got {got!r}, "
            f"and should get {want!r}. {cause}"
        )


def test_whole_codes(work):
    """A reply with whole codes comes through complete, with each code hidden"""
    cuts = [
        ["Your code is BK-104233, so keep it safe."],
        ["BK-204871 and BK-550912", " are both paid in full."],
    ]
    cause = "Replace each code with MASK before you split off what to hold, and lose no other text."
    for chunks in cuts:  # a fresh copy each: shared state has its own check
        asyncio.run(compare(source_of(work).load(), [chunks], cause))


def test_keeps_runs_apart(work):
    """Two customers at once never get each other's text"""
    replies = {
        "My code?": ["Kim has BK-10", "4233 for May."],
        "And mine?": ["Omar has B", "K-550912 for June."],
    }
    source = source_of(work)  # a fresh copy each time, so "alone" is alone
    rules.keeps_runs_apart(lambda: source.load().hide_codes, replies)


def test_every_cut(work):
    """A code is hidden wherever the stream is cut"""
    cause = (
        "Keep the end of the text while it could still grow into a code, from "
        'a lone "B" up to five digits, and put it in front of the next chunk. '
        "If you cut by position, mind a text that is shorter than what you hold back."
    )
    for text in ("Use BK-731906.", "BBK-BK-550912BK-0048271!"):
        asyncio.run(compare(work, every_cut(text), cause))


def test_flushes_the_tail(work):
    """Text that only began like a code is not lost"""
    cause = "When the loop ends, yield whatever you still hold."
    for text in ("Gate B", "It starts BK-12345", "a  BK-1\n"):
        asyncio.run(compare(work, every_cut(text, pieces=2), cause))


def test_keeps_up(work):
    """The caller is never more than eight characters behind"""

    async def watch(chunks):
        shown = []

        async def model(request):
            for count, chunk in enumerate(chunks, 1):
                yield Text(chunk)
                sent, got = "".join(chunks[:count]), "".join(shown)
                assert len(sent) - len(got) <= 8, (
                    f"The model had given {sent!r}, and the caller had only {got!r}. "
                    "An unfinished code is eight characters at most, so release "
                    "the rest before you read another chunk."
                    + (DOLLAR if "\n" in sent else "")
                )

        async for update in stream(work, model):
            shown.append(update.text if isinstance(update, Text) else "")

    text = "Book at example.org/trips/BK-990417/seats before noon."
    asyncio.run(watch(list(text)))
    asyncio.run(watch([text[:20], text[20:]]))
    asyncio.run(watch(["BK-12345\n"]))


def test_other_updates(work):
    """Another kind of update passes, and lets no code out"""
    reply = ["See BK-10", Usage(7, 2), "4233 now", Usage(9, 4)]
    response = asyncio.run(read(work, *reply))
    others = [each for each in response.updates if not isinstance(each, Text)]
    assert others == reply[1::2], (
        f"The model gave {reply}. Apart from text, the caller got {others}. "
        "Yield every update that is not a Text."
    )
    assert response.text == "See [booking] now", (
        f"The model gave {reply}. The caller got {response.text!r}, and should get "
        "'See [booking] now'. A Usage does not end the text, so keep holding."
    )
    fake = FakeNext(Usage(7, 2), "Hello")

    async def first():
        await anext(stream(work, fake), None)
        return fake.sent

    assert asyncio.run(first()) == 1, (
        "The model gave a Usage, and your layer read on before it passed that along. "
        "Hold back only text, and yield any other update at once."
    )


def test_drops_the_tail_after_an_error(work):
    """After an error, half a code stays hidden"""
    fake = FakeNext("Your code is BK-10423", ConnectionError("cut off"))
    sent = 'The model gave "Your code is BK-10423" and then raised ConnectionError.'
    shown = []

    async def fails():
        try:
            async for update in stream(work, fake):
                shown.append(update.text)
        except ConnectionError:
            return True

    assert asyncio.run(fails()), (
        f"{sent} The caller saw no error, and would take half a reply for a "
        "whole one. Do not catch it."
    )
    assert "BK" not in "".join(shown), (
        f"{sent} The caller got {''.join(shown)!r}, which leaves ten codes to "
        "guess from. Yield the tail after the loop, not in `finally` or `except`."
    )
    rules.passes_errors_on(work.hide_codes, "Hello")


def test_lets_the_reader_leave(work):
    """A customer can leave while text is held"""
    reply = ["Your booking code is BK-10", "4233."]
    rules.lets_the_reader_leave(work.hide_codes, "Hello", reply)
