"""What a lesson's main.py imports: a model to answer, and a way to draw a run."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from callnext import Agent, Response, Session, label_of
from callnext._settings import Prompt, user_messages

from .model_choice import demo_model
from .screen import heading, say
from .trace.draw import Picture
from .trace.record import Recording

__all__ = ["demo_model", "heading", "label_of", "say", "show", "watched"]


async def show(
    agent: Agent,
    prompt: Prompt,
    *,
    session: Session | None = None,
    chunks: bool = False,
    longest: int = 600,
) -> Response:
    """Run one prompt and draw what happened. An error is drawn too, and the demo goes on.

    `chunks` puts a bar between the pieces of the reply. Text past `longest` is shortened.
    """
    messages, recording = user_messages(prompt), Recording(agent)
    with drawing(recording, chunks, longest, False), suppress(Exception):
        await recording.agent.run(messages, session=session)
    top = recording.latest["run", 0]
    return Response.of(top.updates, top.request.run)


@contextmanager
def watched(agent: Agent, *, chunks: bool = False, fold: bool = False) -> Iterator[Agent]:
    """An agent to run once in any way you like. The run is drawn when the block ends.

    With `fold`, neighbouring layers that changed nothing share one bracket.
    """
    with drawing(recording := Recording(agent), chunks, 600, fold):
        yield recording.agent


@contextmanager
def drawing(recording: Recording, chunks: bool, longest: int, fold: bool) -> Iterator[None]:
    try:
        with recording.listening():
            yield
    finally:
        if recording.latest:
            Picture(recording, chunks, longest, fold).draw()
