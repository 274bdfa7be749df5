"""Lesson 02: a layer that changes both directions."""

from callnext import Next, Request, Text, Updates

SIGNATURE = " (Travel Desk)"


async def house_style(request: Request, call_next: Next) -> Updates:
    """Tidy the request, calm the reply, and sign it.

    Going in: put one space between words, and none at either end.
    Coming back: turn each "!" into ".", and pass other updates on unchanged.
    When the reply has ended: yield SIGNATURE as one more Text. A reply that
    fails or is left early gets no signature, and its error goes on.
    """
    async for update in call_next(request):
        yield update
