import asyncio
import inspect


def values_of(generator, name):
    assert inspect.isgenerator(generator), (
        f"`{name}` returned {generator!r}, which is not a generator. "
        "Hand out each value with `yield`, in a plain `def`."
    )
    return list(generator)


def offers(asked, count):
    for number in range(1, count + 1):
        asked.append(number)
        yield f"offer {number}"


def shouted(work, chunks):
    """Each value that `shout` gave, and how many chunks it had read by then."""
    read = []

    async def source():
        for chunk in chunks:
            read.append(chunk)
            yield chunk

    async def reader():
        return [(value, len(read)) async for value in work.shout(source())]

    assert inspect.isasyncgenfunction(work.shout), (
        "`shout` must be an `async def` with `yield` in it."
    )
    return asyncio.run(reader())


def test_words(work):
    """words yields each word"""
    for text in ("Where is my bag?", " Two  seats\n"):
        got = values_of(work.words(text), "words")
        assert got == text.split(), (
            f"Gave `words` {text!r}. It yielded {got}, not {text.split()}. "
            "Loop over text.split(), and yield inside the loop."
        )


def test_first(work):
    """first yields the first few values"""
    for count, there_are in ((2, 5), (1, 3), (4, 2)):
        got = values_of(work.first(count, offers([], there_are)), "first")
        expected = list(offers([], min(count, there_are)))
        assert got == expected, (
            f"Asked `first` for {count} of {there_are} offers. It yielded {got}, not {expected}. "
            "Count the values as you yield them, and `return` when you have enough."
        )


def test_first_asks_for_no_more(work):
    """first asks for no more than it needs"""
    list(work.first(2, offers(asked := [], 5)))
    assert len(asked) == 2, (
        f"Asked `first` for 2 of 5 offers. It gave the right two, but it fetched {len(asked)}. "
        "Each time a `for` loop goes round, it asks for another value. Leave right after the last `yield`."
    )


def test_shout(work):
    """shout yields each chunk in capitals"""
    got = [value for value, _ in shouted(work, ["Last ", "call", "!"])]
    assert got == ["LAST ", "CALL", "!"], (
        f"Gave `shout` the chunks ['Last ', 'call', '!']. It yielded {got}, not ['LAST ', 'CALL', '!']. "
        "Read with `async for`, and yield chunk.upper() for each."
    )


def test_shout_keeps_up(work):
    """shout yields each chunk before it reads the next"""
    read = [count for _, count in shouted(work, ["a", "b", "c"])]
    assert read == [1, 2, 3], (
        f"Gave `shout` three chunks. It had read {read[0]} of them when it yielded the first. "
        "Do not collect them in a list. Yield inside the `async for`."
    )
