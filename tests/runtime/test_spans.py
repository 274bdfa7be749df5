import asyncio
from contextlib import aclosing, suppress
from types import SimpleNamespace

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes
from opentelemetry.trace import SpanKind, StatusCode

from callnext import Agent, ModelError, Refusal, Stop, Stopped, Text, ToolCall, ToolResult, Usage
from callnext.clock import run_on_fake_clock
from callnext.middleware import fallback, retry, timeout, traced
from callnext.models import ScriptedModel
from callnext.models.live import LiveModel
from callnext.models.settings import AZ_LOGIN, Provider
from callnext.testing import FakeNext

SECRET = "kim@example.org"
LOOK = ToolCall("c1", "look", {"who": SECRET})


def look(who: str):
    return f"Found {who}."


@pytest.fixture
def otel(caplog):
    provider, exporter = TracerProvider(shutdown_on_exit=False), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    yield SimpleNamespace(
        agent=lambda model, **options: traced(
            Agent(model, **{"tools": [look], **options}), provider
        ),
        tracer=provider.get_tracer("test"),
        spans=exporter.get_finished_spans,
    )
    # OpenTelemetry logs its complaints: a span ended twice, a bad attribute, a lost context.
    assert not [each for each in caplog.get_records("call") if each.name != "callnext.tools"]


def family(spans):
    names = {span.context.span_id: span.name for span in spans}
    return [(span.name, span.parent and names[span.parent.span_id]) for span in spans]


def outcomes(spans):
    return [span.attributes["callnext.outcome"] for span in spans]


async def test_a_run_has_a_span_on_each_seam(otel):
    model = ScriptedModel([LOOK, Usage(10, 2)], ["Done.", Usage(20, 3)])
    assert (await otel.agent(model, name="desk").run("Hi")).text == "Done."
    chat, tool, _, run = spans = otel.spans()
    assert family(spans) == [
        ("chat scripted", "invoke_agent desk"),
        ("execute_tool look", "invoke_agent desk"),
        ("chat scripted", "invoke_agent desk"),
        ("invoke_agent desk", None),
    ]
    assert (chat.kind, tool.kind, run.kind) == (SpanKind.CLIENT, *[SpanKind.INTERNAL] * 2)
    assert dict(chat.attributes) == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "callnext",
        "gen_ai.request.model": "scripted",
        "gen_ai.request.stream": True,
        "gen_ai.usage.input_tokens": 10,
        "gen_ai.usage.output_tokens": 2,
        "callnext.usage.estimated": False,
        "callnext.outcome": "ok",
    }
    assert tool.attributes["gen_ai.tool.call.id"] == "c1"
    assert run.attributes["gen_ai.agent.name"] == "desk"
    assert run.attributes["gen_ai.usage.input_tokens"] == 30


@pytest.mark.parametrize(
    "key, provider", [("sk-not-real", "openai"), (AZ_LOGIN, "azure.ai.openai")]
)
async def test_a_live_model_is_named_without_its_key_or_address(otel, key, provider):
    model = LiveModel(Provider("http://127.0.0.1:9/v1", "tiny", key))
    await otel.agent(model, middleware=[raising(Stop())]).run("Hi")  # so that it is never called
    (run,) = otel.spans()
    assert run.attributes["gen_ai.provider.name"] == provider
    assert run.attributes["gen_ai.request.model"] == "tiny"
    assert "sk-not-real" not in run.to_json() and "127.0.0.1" not in run.to_json()


async def test_every_name_is_in_the_conventions(otel):
    def cap(request, call_next):
        return call_next(request.replace(max_output_tokens=50))

    await otel.agent(ScriptedModel(LOOK, "Done."), model_middleware=[cap]).run("Hi")
    known = {value for name, value in vars(gen_ai_attributes).items() if name.startswith("GEN_AI")}
    used = {key for span in otel.spans() for key in span.attributes if "callnext" not in key}
    assert "gen_ai.request.max_tokens" in used and used <= known
    for span in otel.spans():
        operation = gen_ai_attributes.GenAiOperationNameValues[span.name.split()[0].upper()]
        assert span.attributes["gen_ai.operation.name"] == operation.value


def raising(error):
    def layer(request, call_next):
        raise error

    return layer


async def deny(request, call_next):
    return request.deny(SECRET)


def broken(who: str):
    raise KeyError(who)


broken.__name__ = "look"

ENDINGS = [
    ([SECRET], {}, "ok ok"),
    ([Refusal(SECRET)], {}, "refused refused"),
    ([Stopped(SECRET)], {}, "stopped stopped"),
    ([Stop(SECRET)], {}, "stopped stopped"),
    ([ModelError(SECRET)], {}, "error error"),
    ([LOOK, SECRET], {}, "ok ok ok ok"),
    ([LOOK, SECRET], {"tools": [broken]}, "ok error ok ok"),
    ([LOOK, SECRET], {"tool_middleware": [deny]}, "ok denied ok ok"),
    ([LOOK], {"tool_middleware": [raising(Stop(SECRET))]}, "ok stopped stopped"),
    ([LOOK], {"tool_middleware": [raising(KeyError(SECRET))]}, "ok error error"),
    ([ToolCall("c1", SECRET, {}), "Sorry."], {}, "ok ok ok"),
    (
        [],
        {"middleware": [lambda request, call_next: FakeNext(Refusal(SECRET))(request)]},
        "refused",
    ),
    ([], {"model_middleware": [raising(Stop(SECRET))]}, "stopped"),
]


@pytest.mark.parametrize("replies, options, expected", ENDINGS)
async def test_every_ending_is_recorded_and_no_content_is(otel, replies, options, expected):
    with suppress(ModelError, KeyError):
        await otel.agent(ScriptedModel(*replies), instructions=SECRET, **options).run(SECRET)
    assert outcomes(otel.spans()) == expected.split()
    for span in otel.spans():
        assert SECRET not in span.to_json()
        failed = span.attributes["callnext.outcome"] == "error"
        assert (span.status.status_code == StatusCode.ERROR) == failed
        assert (span.attributes.get("error.type") in ("ModelError", "KeyError")) == failed


async def test_an_error_result_with_no_exception_has_the_fallback_type(otel):
    async def fail(request, call_next):
        return ToolResult("No such booking.", "error")

    await otel.agent(ScriptedModel(LOOK, "Sorry."), tool_middleware=[fail]).run("Hi")
    assert otel.spans()[1].attributes["error.type"] == "_OTHER"


async def test_totals_and_stops_survive_a_layer_that_swallows_updates(otel):
    async def text_only(request, call_next):
        async for update in call_next(request):
            if isinstance(update, Text):
                yield update

    model = FakeNext(LOOK, Usage(7, 1))
    await otel.agent(model, middleware=[text_only], max_iterations=2).run("Hi")
    run = otel.spans()[-1].attributes
    assert (run["callnext.outcome"], run["gen_ai.usage.input_tokens"]) == ("stopped", 14)


def test_each_attempt_has_a_span_that_names_its_model(otel):
    async def slow(request):
        await asyncio.sleep(100)
        yield Text("late")

    backup = ScriptedModel(ModelError("busy", transient=True), "Hello.")
    layers = [fallback(backup), retry(2), timeout(5)]
    run_on_fake_clock(otel.agent(slow, model_middleware=layers).run("Hi"))
    assert [span.name for span in otel.spans()[1:3]] == ["chat slow", "chat scripted"]
    assert outcomes(otel.spans()) == ["cancelled", "cancelled", "error", "ok", "ok"]


async def test_work_inside_a_span_nests_under_it(otel):
    def look(who: str):  # a plain tool, so on another thread
        otel.tracer.start_span("query").end()

    def reply(request):
        otel.tracer.start_span("post").end()
        return LOOK

    with otel.tracer.start_as_current_span("request"):
        await otel.agent(ScriptedModel(reply, "Done."), tools=[look]).run("Hi")
    parents = dict(family(otel.spans()))
    assert parents["post"] == "chat scripted"
    assert parents["query"] == "execute_tool look"
    assert parents["invoke_agent agent"] == "request"


@pytest.mark.parametrize("leave_at", [None, 0, 1, 2, 3, 4])
@pytest.mark.parametrize("careless", [False, True])
async def test_the_reader_never_finds_itself_inside_a_span(otel, careless, leave_at):
    async def holds_a_span(request, call_next):
        with otel.tracer.start_as_current_span("held"):
            async for update in call_next(request):
                yield update

    agent = otel.agent(ScriptedModel(LOOK, "All done."), middleware=[holds_a_span] * careless)
    with otel.tracer.start_as_current_span("request") as mine:
        current = []
        async with aclosing(agent.stream("Hi")) as updates:
            async for _ in updates:
                current.append(trace.get_current_span())
                if len(current) - 1 == leave_at:
                    break
        assert {*current, trace.get_current_span()} == {mine}
    inner = {parent for name, parent in family(otel.spans()) if name.startswith(("chat", "exec"))}
    assert inner == {"held" if careless else "invoke_agent agent"}
    assert outcomes(otel.spans()[-2:-1]) == ["ok" if leave_at is None else "cancelled"]


async def test_leaving_at_a_refusal_is_still_a_refusal(otel):
    async with aclosing(otel.agent(FakeNext(Refusal("No."))).stream("Hi")) as updates:
        await anext(updates)
    assert outcomes(otel.spans()) == ["refused", "refused"]


def test_a_cancelled_run_ends_its_spans(otel):
    async def look(who: str):
        await asyncio.sleep(10)

    with pytest.raises(TimeoutError):
        run_on_fake_clock(asyncio.wait_for(otel.agent(FakeNext(LOOK), tools=[look]).run("Hi"), 1))
    assert outcomes(otel.spans()) == ["ok", "ok", "cancelled"]  # the tool had started


def numbered_agent(otel):
    """An agent whose every span carries the number in the prompt, as its tokens or its call id."""

    async def model(request):
        await asyncio.sleep(int(request.text) % 7)
        if request.run.iteration == 1:
            yield ToolCall(request.text, "look", {"who": "me"})
        yield Usage(int(request.text), 1)

    return otel.agent(model)


def assert_each_run_is_one_trace(spans, count):
    runs = {span.context.span_id: span for span in spans if span.parent is None}
    assert (len(runs), len(spans)) == (count, 4 * count)
    for span in (span for span in spans if span.parent):
        number = span.attributes.get("gen_ai.usage.input_tokens")
        number = int(span.attributes.get("gen_ai.tool.call.id", number))
        assert runs[span.parent.span_id].attributes["gen_ai.usage.input_tokens"] == 2 * number


def test_overlapping_runs_keep_their_own_children(otel):
    async def crowd():
        await asyncio.gather(*map(numbered_agent(otel).run, map(str, range(1, 101))))

    run_on_fake_clock(crowd())
    assert_each_run_is_one_trace(otel.spans(), 100)


@pytest.mark.parametrize("step", [lambda work: work, asyncio.ensure_future])
def test_streams_read_in_turn_keep_their_own_children(otel, step):
    async def read_in_turn():
        streams = list(map(numbered_agent(otel).stream, "123"))
        while streams:
            streams = [stream for stream in streams if await step(anext(stream, None))]

    run_on_fake_clock(read_in_turn())
    assert_each_run_is_one_trace(otel.spans(), 3)


async def test_with_no_provider_the_agent_works_as_before():
    agent = Agent(FakeNext("Hello."))
    assert await traced(agent).run("Hi") == await agent.run("Hi")
    assert agent.middleware == ()


def test_it_is_not_a_layer():
    with pytest.raises(TypeError, match=r"agent = traced\(agent\)"):
        traced(FakeNext())
