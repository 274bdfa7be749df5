"""Draw OpenTelemetry spans as a waterfall: a row for each span, and time from left to right."""

from dataclasses import dataclass, field

from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import (
    ReadableSpan,
    Span,
    SpanProcessor,
    TracerProvider,
)

from callnext.clock import now
from callnext_tutor.demo import emit, say
from callnext_tutor.output import blocks

NAME_WIDTH, BAR_WIDTH = 30, 28


@dataclass
class Row:
    span: ReadableSpan
    start: float
    end: float | None = None
    children: list["Row"] = field(default_factory=list)


class Waterfall(SpanProcessor):
    """Make spans with its `provider`, inside an event loop, and `draw` when a run has ended.

    It times spans by the loop's clock, so on a fake clock the picture is always the same.
    """

    def __init__(self) -> None:
        # With no resource given, the provider starts a thread to detect one.
        self.provider = TracerProvider(
            resource=Resource({}), shutdown_on_exit=False
        )
        self.provider.add_span_processor(self)
        self.rows: dict[int, Row] = {}
        self.roots: list[Row] = []

    def on_start(
        self, span: Span, parent_context: Context | None = None
    ) -> None:
        self.rows[span.context.span_id] = row = Row(span, now())
        parent = self.rows.get(span.parent.span_id) if span.parent else None
        (parent.children if parent else self.roots).append(row)

    def on_end(self, span: ReadableSpan) -> None:
        if row := self.rows.get(span.context.span_id):
            row.end = now()

    def draw(self, *attributes: str) -> list[Row]:
        """Draw and return the spans since the last drawing, with these attributes and any error's text."""
        roots, rows = self.roots, list(self.rows.values())
        self.roots, self.rows = [], {}
        say()
        if not roots:
            say("No span was started.")
        for root in roots:
            self.draw_row(root, root, 0, attributes)
        return rows

    def draw_row(
        self, row: Row, root: Row, depth: int, attributes: tuple[str, ...]
    ) -> None:
        known, indent = row.span.attributes or {}, "  " * depth
        start, end = row.start - root.start, self.end_of(row) - root.start
        scale = BAR_WIDTH / (self.end_of(root) - root.start or 1)
        first = min(round(start * scale), BAR_WIDTH - 1)
        last = max(
            min(round(end * scale), BAR_WIDTH), first + 1
        )  # the briefest span shows too
        outcome = (
            "not ended"
            if row.end is None
            else str(known.get("callnext.outcome", "ok"))
        )
        name = indent + row.span.name
        name = (
            name if len(name) <= NAME_WIDTH else f"{name[: NAME_WIDTH - 1]}…"
        )
        spans = [
            blocks.Span(name.ljust(NAME_WIDTH)),
            blocks.Span(" " + "·" * first, "faint"),
            blocks.Span(
                "█" * (last - first), "model" if outcome == "ok" else "bad"
            ),
            blocks.Span("·" * (BAR_WIDTH - last), "faint"),
            blocks.Span(
                f" {end - start:4.1f} s" + f" {outcome}" * (outcome != "ok")
            ),
        ]
        emit(blocks.Line(spans, fixed=True))
        held = [(each, known.get(each)) for each in attributes]
        held += [
            ("event", (event.attributes or {}).get("exception.message"))
            for event in row.span.events
        ]
        for label, value in [*held, ("status", row.span.status.description)]:
            if value is not None:
                say(f"{label} = {value!r}", "faint", indent + "  ")
        for child in row.children:
            self.draw_row(child, root, depth + 1, attributes)

    def end_of(self, row: Row) -> float:
        return now() if row.end is None else row.end
