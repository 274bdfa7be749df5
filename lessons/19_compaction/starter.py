"""Lesson 19: keep the last few exchanges, whole."""

from callnext.hooks import Context, Hook


def keep_last(exchanges: int) -> Hook:
    """Build a before_model_call hook that trims ctx.request.messages.

    Keep every system message and the last `exchanges` exchanges (at least 1),
    in their order. If there are no more than that, change nothing.

    An exchange is a user message and everything that answers it. Several user
    messages in a row start one exchange. The one being answered now counts.
    """

    def trim(ctx: Context) -> None:
        pass

    return trim
