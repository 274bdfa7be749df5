"""Lesson 19: keep the last few exchanges, whole."""

from callnext.hooks import Context, Hook


def keep_last(exchanges: int) -> Hook:
    def trim(ctx: Context) -> None:
        messages = ctx.request.messages
        # A user message never stands between a call and its results, so a
        # cut just before one cannot separate them.
        starts = [
            at
            for at, message in enumerate(messages)
            if message.role == "user"
            and (at == 0 or messages[at - 1].role != "user")
        ]
        if len(starts) <= exchanges:
            return
        cut = starts[-exchanges]
        # The instructions are the oldest message of all, and must stay.
        system = [each for each in messages[:cut] if each.role == "system"]
        ctx.request.messages = system + messages[cut:]

    return trim
