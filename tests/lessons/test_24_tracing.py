import pytest
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from callnext import Agent
from callnext.clock import run_on_fake_clock
from callnext.middleware import redact_input, traced
from callnext.testing import FakeNext, FakeToolNext, tool_request_for
from kit import COURSE, performed


@pytest.fixture
def spans(demo):
    exporter = InMemorySpanExporter()
    demo.waterfall.provider.add_span_processor(SimpleSpanProcessor(exporter))
    return exporter.get_finished_spans


async def test_the_span_made_by_hand_takes_an_exception_message_twice(demo, spans):
    with pytest.raises(KeyError):
        await demo.tool_span(tool_request_for("refund", {}), FakeToolNext(KeyError("kim")))
    (span,) = spans()
    assert "kim" in span.status.description
    assert "kim" in span.events[0].attributes["exception.message"]


def test_the_tools_own_span_is_a_child_of_its_call(demo, spans):
    run_on_fake_clock(demo.build_agent(demo.distant).run("Where does BK-104233 go?"))
    named = {span.name: span for span in spans()}
    assert named["search archive"].parent == named["execute_tool get_booking"].context


@pytest.mark.parametrize("outside", [True, False])
async def test_only_a_logger_outside_the_redactor_leaks(demo, spans, outside):
    fake, layers = FakeNext(), [demo.log_prompt, redact_input()]
    agent = Agent(fake, model_middleware=layers[:: 1 if outside else -1])
    await traced(agent, demo.waterfall.provider).run("kim@example.org")
    assert "kim@" not in fake.requests[0].text
    assert any("kim@" in span.to_json() for span in spans()) == outside


@pytest.mark.parametrize(
    ("dropped", "place"),
    [("record_exception=False,", "event"), ("set_status_on_exception=False,", "status")],
)
def test_the_chat_shows_where_an_exceptions_message_went(dropped, place):
    lesson = COURSE.find("24")
    answer = lesson.read("solution.py")
    for source, leaks in (answer, False), (answer.replace(dropped, ""), True):
        outcome = performed("chat", lesson, source, text="I am kim@example.org")
        assert (f"{place} = " in repr(outcome.blocks)) == leaks


def test_the_demo_can_run_twice_in_one_process():
    first, second = (performed("demo", COURSE.find("24")).blocks for _ in range(2))
    assert first == second and "search archive" in repr(second)
