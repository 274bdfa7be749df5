import asyncio
from types import SimpleNamespace

from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import (
    InMemorySpanExporter,
)

from callnext import Refusal, Text, Usage, compose
from callnext.testing import FakeNext, request_for
from callnext_tutor.checking import rules

PROMPT = "I am kim@example.org"
REPLY = (Text("Hello "), Text("Kim."), Usage(5, 2))
REFUSAL = "We cannot write to kim@example.org"


class RuleBroke(Exception):
    pass


FAILURE = RuleBroke("could not parse kim@example.org")
RULES = {
    "allow": "returned None",
    "refuse": "returned a refusal",
    "error": "raised an exception",
}


def send(work, verdict, name="privacy", refusal=REFUSAL):
    """Run a guard whose rule gives this verdict, and note all that happens."""
    provider, exporter = (
        TracerProvider(resource=Resource({})),
        InMemorySpanExporter(),
    )
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    saw = SimpleNamespace(updates=[], error=None, in_rule=[], later=[])
    saw.fake = FakeNext(*REPLY)

    async def rule(text):
        saw.in_rule.append(trace.get_current_span().get_span_context())
        if verdict == "error":
            raise FAILURE
        return refusal if verdict == "refuse" else None

    def note(moment):
        if trace.get_current_span().get_span_context().is_valid:
            saw.later.append(f"still current {moment}")
        elif not exporter.get_finished_spans():
            saw.later.append(f"still open {moment}")

    def call_next(request):
        note("when `call_next` was called")
        return saw.fake(request)

    async def read():
        layer = work.guard(name, rule, provider.get_tracer("checks"))
        async for update in compose([layer], call_next)(request_for(PROMPT)):
            note(f"when the reader got a {type(update).__name__}")
            saw.updates.append(update)

    try:
        asyncio.run(read())
    except RuleBroke as error:
        saw.error = error
    saw.spans = exporter.get_finished_spans()
    return saw


def spanned(work, verdict, name="privacy"):
    """The same, for a check that needs the guard's one span."""
    saw = send(work, verdict, name)
    names = [span.name for span in saw.spans]
    assert names == [f"guard {name}"], (
        f'The guard is named "{name}", and its rule {RULES[verdict]}. The spans that ended were '
        f'{names}. Expected one, "guard {name}", from the tracer that `guard` is given.'
    )
    saw.span = saw.spans[0]
    return saw


def test_records_verdicts(work):
    """Each verdict gets one span that says what it was"""
    for name in ("privacy", "topic"):
        for verdict, did in RULES.items():
            got = spanned(work, verdict, name).span.attributes.get(
                "guard.verdict"
            )
            assert got == verdict, (
                f'The rule {did}. "guard.verdict" is {got!r}, and should be {verdict!r}. '
                "Set it on every way out, and before the span ends."
            )


def test_empty_refusal(work):
    """The span agrees with what the guard did"""
    saw = send(work, "refuse", refusal="")
    got = [span.attributes.get("guard.verdict") for span in saw.spans]
    assert got == ["refuse"] and not saw.fake.calls, (
        f'The rule refused with "". The verdicts were {got}, with {saw.fake.calls} model calls. '
        'Expected one "refuse" and no call. Only None allows, so test with `is None`.'
    )


def test_still_guards(work):
    """The guard allows, refuses and fails as it did before"""
    expected = {"allow": [*REPLY], "refuse": [Refusal(REFUSAL)], "error": []}
    for verdict, did in RULES.items():
        saw, calls = send(work, verdict), int(verdict == "allow")
        assert saw.error or verdict != "error", (
            f"The rule {did}, and the caller never heard of it. "
            "A guard that breaks must not let the request through: raise the exception again."
        )
        assert (saw.updates, saw.fake.calls) == (expected[verdict], calls), (
            f"The rule {did}. Your guard gave {saw.updates}, with {saw.fake.calls} model "
            f"calls. Expected {expected[verdict]}, with {calls}."
        )


def test_stays_out_of_the_way(work):
    """The guard still reads this turn, streams, and passes errors on"""

    async def rule(text):
        return REFUSAL if "password" in text else None

    layer = work.guard("privacy", rule, trace.NoOpTracer())
    rules.reads_this_turn(layer, "My password?", "Any seats?")
    rules.keeps_streaming(layer, "Any seats?")
    rules.lets_the_reader_leave(layer, "Any seats?")
    rules.passes_errors_on(layer, "Any seats?")


def test_covers_the_rule(work):
    """The span is current for the rule, and for nothing after it"""
    for verdict in ("allow", "refuse"):
        saw = spanned(work, verdict)
        assert saw.in_rule == [saw.span.context], (
            "The rule should run once, with your span current, so that a judge's spans would "
            "nest under it. Await it inside `with tracer.start_as_current_span(...)`."
        )
        assert not saw.later, (
            f"The rule {RULES[verdict]}. Your span was {saw.later[0]}, so other people's work "
            "would be counted as the guard's. Leave the `with` before you yield or use `call_next`."
        )


def test_holds_no_content(work):
    """The span holds no prompt, refusal or exception message"""
    for verdict, did in RULES.items():
        span = spanned(work, verdict).span
        places = {
            "attributes": (dict(span.attributes), "Record the verdict, and no text."),
            "events": (
                [(event.name, dict(event.attributes)) for event in span.events],
                "Pass record_exception=False, and do not call span.record_exception yourself.",
            ),
            "status": (
                span.status.description,
                "Unless you pass set_status_on_exception=False, its message is copied there.",
            ),
        }  # fmt: skip
        for place, (held, advice) in places.items():
            assert "kim@" not in str(held), (
                f'Sent "{PROMPT}", and the rule {did}. '
                f"The address is now in the span's {place}. {advice}"
            )
