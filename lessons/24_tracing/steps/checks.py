import asyncio

from waterfall import Waterfall

from callnext import Agent
from callnext.clock import run_on_fake_clock
from callnext.models import ScriptedModel
from callnext_tutor.checking.checks import Shown


def test_held_open(work):
    """The span covers the check, and none of the reader's work"""
    waterfall = Waterfall()
    tracer = waterfall.provider.get_tracer("step")
    agent = Agent(ScriptedModel("Hello."), middleware=[work.checked(tracer)])

    async def read():
        with tracer.start_as_current_span("reader"):
            async for _ in agent.stream("Hi"):
                with tracer.start_as_current_span("send to the browser"):
                    await asyncio.sleep(2)

    run_on_fake_clock(read())
    spans = {row.span.name: row for row in waterfall.rows.values()}
    assert "send to the browser" in spans, (
        'Sent "Hi", and nothing came out. Keep the loop.'
    )
    assert "check" in spans, (
        'Sent "Hi". There was no span named "check". Keep the `with`.'
    )
    if (took := spans["check"].end - spans["check"].start) != 1:
        raise Shown(
            f"The check takes 1 second, but its span lasted {took:g}. "
            "The `await` belongs inside the `with`, and the loop belongs after it.",
            waterfall.draw,
        )
