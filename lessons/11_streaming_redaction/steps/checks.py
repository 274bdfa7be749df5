import asyncio
from contextlib import suppress

from callnext import compose
from callnext.testing import FakeNext, request_for, run_layer
from callnext_tutor.checking import rules


def test_tail__error(work):
    """After an error, half an address stays hidden"""
    fake, shown = FakeNext("Ask kim@exam", ConnectionError("cut off")), []

    async def read():
        with suppress(ConnectionError):
            async for update in compose([work.hold_back], fake)(
                request_for("Who?")
            ):
                shown.append(update.text)

    asyncio.run(read())
    assert "kim" not in "".join(shown), (
        'Sent "Who?". The model gave "Ask kim@exam", and then the connection dropped. '
        f'The customer got "{"".join(shown)}". A `finally` runs after an error too.'
    )
    rules.passes_errors_on(work.hold_back, "Hello")


def test_tail__whole(work):
    """A whole reply keeps its last word"""
    fake = FakeNext("Ask kim@exam", "ple.org")
    got = run_layer(work.hold_back, "Who?", fake).text
    assert got == "Ask [EMAIL]", (
        f'Sent "Who?". The customer got "{got}", not "Ask [EMAIL]". '
        "Keep the flush, and run it once, after the loop."
    )
