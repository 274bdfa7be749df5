import asyncio
import inspect

from callnext import Refusal, Stopped, Text, Usage
from callnext.testing import FakeNext, request_for

PROMPTS = ["Where is my bag?", "Hello", "Two seats  to Oslo,\nplease "]


def totalled(work, *updates):
    assert inspect.iscoroutinefunction(work.total), (
        "`total` must be an `async def` that returns its answer. It needs no `yield`."
    )
    got = asyncio.run(work.total(FakeNext(*updates)(request_for("Hello"))))
    assert isinstance(got, tuple) and len(got) == 2, (
        f"`total` returned {got!r}. It should return two things: the text, then the tokens."
    )
    return got


def parroted(work, prompt):
    assert inspect.isasyncgenfunction(work.parrot), (
        "`parrot` must be an `async def` that hands out its updates with `yield`."
    )

    async def read():
        return [update async for update in work.parrot(request_for(prompt))]

    updates = asyncio.run(read())
    for update in updates:
        assert isinstance(update, Text | Usage), (
            f"Sent {prompt!r}. `parrot` yielded {update!r}, which is not an update. "
            "Wrap each word: yield Text(...)."
        )
    return updates


def test_joins_the_text(work):
    """total joins the chunks as they are"""
    for chunks in (["It is ", "raining."], ["Lis", "bon", " is ", "sunny."]):
        text, _ = totalled(work, *chunks, Usage(3, 4))
        assert text != chunks[0], (
            f"Gave `total` the chunks {chunks}. It returned {text!r}, which is only the first. "
            "Is the `return` indented inside the loop? It belongs after the loop."
        )
        assert text == "".join(chunks), (
            f"Gave `total` the chunks {chunks}. It returned {text!r}, not {''.join(chunks)!r}. "
            "Add each Text's `.text` to what you have, with nothing in between."
        )


def test_counts_the_tokens(work):
    """total adds up every Usage"""
    for usages in ([Usage(10, 3)], [Usage(7, 2), Usage(20, 5)]):
        _, tokens = totalled(
            work, *(u for usage in usages for u in ("Hi", usage))
        )
        expected = sum(usage.total_tokens for usage in usages)
        assert tokens == expected, (
            f"Gave `total` a stream with {usages}. It counted {tokens} tokens, not {expected}. "
            "Add both counts of every Usage, in the same loop that reads the text."
        )


def test_skips_other_updates(work):
    """total passes over other kinds of update"""
    try:
        got = totalled(work, "One", Stopped("time"), Refusal("No."), " more")
    except AttributeError:
        raise AssertionError(
            "Gave `total` two kinds of update that you have not met yet, and it read a field that "
            "they lack. Test for Text and for Usage with isinstance, and skip all else."
        ) from None
    assert got == ("One more", 0), (
        f"Gave `total` two Texts, with two kinds of update that you have not met yet between them. It returned {got}, "
        "not ('One more', 0). Skip whatever is neither Text nor Usage."
    )


def test_streams_the_words(work):
    """parrot yields one Text for each word"""
    for prompt in PROMPTS:
        chunks = [
            u.text for u in parroted(work, prompt) if isinstance(u, Text)
        ]
        expected = [word + " " for word in prompt.split()]
        assert [chunk.strip() for chunk in chunks] == prompt.split(), (
            f"Sent {prompt!r}. `parrot` yielded the texts {chunks}, not {expected}. "
            "Loop over request.text.split(), with nothing in the brackets, and yield inside the loop."
        )
        assert chunks == expected, (
            f"Sent {prompt!r}. `parrot` yielded the texts {chunks}, not {expected}. "
            "Put one space after each word, even the last."
        )


def test_ends_with_usage(work):
    """parrot ends with one Usage"""
    for prompt in PROMPTS:
        updates = parroted(work, prompt)
        usages = [update for update in updates if isinstance(update, Usage)]
        expected = Usage(len(prompt.split()), len(prompt.split()))
        assert usages == [expected] == updates[-1:], (
            f"Sent {prompt!r}. `parrot` yielded {updates}. "
            f"Expected exactly one {expected}, as the last update. Yield it after the loop."
        )
