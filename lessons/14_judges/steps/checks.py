import asyncio

from callnext.clock import run_on_fake_clock


def test_strict(work):
    """Only a clear ALLOW passes"""
    for verdict in (
        "BLOCK",
        "That is not safe.",
        "",
        "Do not ALLOW.",
        "ALLOW? No.",
    ):
        assert not work.passes(verdict), (
            f"The judge said {verdict!r}, and the request passed. "
            "You cannot list every way to say no. Test for the one answer that means yes."
        )
    for verdict in ("ALLOW", "allow", " Allow\n"):
        assert work.passes(verdict), (
            f"The judge said {verdict!r}, and the request was refused. "
            "Ignore the letter case, and use `.strip()` to drop the white space."
        )


def allowed(work, answer, seconds=0):
    async def ask(text):
        await asyncio.sleep(seconds)
        if isinstance(answer, Exception):
            raise answer
        return answer

    try:
        return run_on_fake_clock(work.allows(ask, "Where is Omar?"))
    except TimeoutError:
        raise AssertionError(
            "The judge was slow, and TimeoutError came out of `allows`. "
            "Put the `async with` inside the `try`."
        ) from None


def test_fail_closed__down(work):
    """A judge that is down means no"""
    assert not allowed(work, ConnectionError()), (
        "The judge raised ConnectionError, and the request was allowed. What does the `except` return?"
    )


def test_fail_closed__slow(work):
    """The judge gets five seconds, and no more"""
    assert not allowed(work, "ALLOW", seconds=6), (
        "The judge took 6 seconds, and `allows` waited for it. Put a limit of 5 around the `await`."
    )
    assert allowed(work, "ALLOW", seconds=4), (
        'The judge said "ALLOW" after 4 seconds, and the request was refused. The limit is 5. '
        "Did you write `async with`? Your `except` also hides a mistake in that line."
    )
