"""A stream of updates, collected."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ._streams import close
from .messages import Refusal, Stopped, Text, ToolCall, ToolResult, Update, Updates, Usage
from .run import NOTHING_SPENT, Run


@dataclass(frozen=True, slots=True)
class Response:
    """How a run came out. After a Refusal, `text` is the refusal alone."""

    text: str
    refused: bool
    usage: Usage
    stop_reason: str | None
    updates: tuple[Update, ...] = field(repr=False)

    @property
    def pending(self) -> list[ToolCall]:
        """The calls that wait for a person. Answer them with `agent.resume`."""
        results = (update for update in self.updates if isinstance(update, ToolResult))
        return [] if self.refused else [each.waiting for each in results if each.waiting]

    @classmethod
    def of(cls, updates: Sequence[Update], run: Run | None = None) -> "Response":
        """Usage comes from `run`, if given, because a layer may have swallowed some."""
        text, refusal, usage, stop_reason = [], None, NOTHING_SPENT, None
        for update in updates:
            if isinstance(update, Text):
                text.append(update.text)
            elif isinstance(update, Usage):
                usage += update
            elif isinstance(update, Refusal):
                refusal = update.text
            elif isinstance(update, Stopped) and stop_reason is None:
                stop_reason = update.reason
        return cls(
            text="".join(text) if refusal is None else refusal,
            refused=refusal is not None,
            usage=run.usage if run else usage,
            stop_reason=stop_reason,
            updates=tuple(updates),
        )


async def collect(stream: Updates, run: Run | None = None) -> Response:
    """Read a stream to its end."""
    try:
        return Response.of([update async for update in stream], run)
    finally:
        await close([stream])
