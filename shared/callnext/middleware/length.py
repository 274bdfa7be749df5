"""Put a limit on the length of what comes in, and of what goes out."""

from .._names import built_in
from .._settings import require_count
from .._streams import close
from ..messages import Refusal, Text, Updates
from ..request import Layer, Next, Request


class CutMarker(Text):
    """Text that also tells a redactor further out that the text before it was cut off."""

    __slots__ = ()


def limit_input(chars: int, *, refusal: str | None = None) -> Layer:
    """Refuse a turn in which the user sent more than `chars` characters. For the run seam.

    It measures `len(request.text)`: all the messages of this turn, with a line break between
    them, and none of the earlier turns. The refusal gives the limit, unless you word your own.
    List it first, so that the guards inside it never have to read a huge request.
    """
    require_count("The limit of limit_input", chars)
    if refusal is None:
        refusal = f"Sorry, that request is too long. Please keep it to {chars:,} characters."

    async def limit_input(request: Request, call_next: Next) -> Updates:
        if len(request.text) > chars:
            yield Refusal(refusal)
            return
        async for update in call_next(request):
            yield update

    return built_in(limit_input, "run")


def truncate(chars: int, *, marker: str = "... [truncated]") -> Layer:
    """Cut a longer reply to its first `chars` characters, then add `marker`. For the run seam.

    Text goes out as it comes. At the first character too many, everything inside is closed, so
    the model stops and no further tool runs. That call never reports its usage, so an estimate
    follows the marker. A reply of exactly `chars` characters is left alone, as is any Refusal.

    The count is of all the Text in the run, before and after tool calls. It counts as `len`
    does, so the cut can fall inside a word, or inside an emoji that is made of several parts.
    """
    require_count("The limit of truncate", chars)

    async def truncate(request: Request, call_next: Next) -> Updates:
        room, reply = chars, call_next(request)
        async for update in reply:
            if isinstance(update, Text):
                if len(update.text) > room:
                    last = update.text[:room]
                    break
                room -= len(update.text)
            yield update
        else:
            return
        if last:
            yield Text(last)
        before = request.run.usage
        await close([reply])
        after = request.run.usage
        yield CutMarker(marker)
        if after != before:
            yield after - before

    return built_in(truncate, "run")
