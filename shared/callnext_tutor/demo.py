"""What a lesson's main.py imports: a model to answer, and ways to show what happened.

Run as a plain script, a demo draws on the terminal. Under a host it only gives data.
"""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from callnext import Agent, Response, Session, label_of
from callnext._settings import Prompt, user_messages

from .output import channel
from .output.blocks import Heading, Tone, line
from .output.channel import emit
from .play.models import demo_model, real_models
from .trace.outline import Style, is_sound
from .trace.showing import traced

__all__ = ["demo_model", "emit", "heading", "label_of", "say", "show", "watched"]


def heading(title: str) -> None:
    """Start a part of the output. A page can include one part of a demo by its number."""
    emit(Heading(title))


def say(text: str = "", tone: Tone = "", indent: str = "") -> None:
    """Show a paragraph, wrapped to fit."""
    emit(line(text, tone, indent))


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
    messages = user_messages(prompt)
    with traced(agent, Style(chunks, longest)) as (agent, recording), suppress(Exception):
        await agent.run(messages, session=session)
    top = recording.runs[-1]
    assert top.request is not None
    return Response.of(list(filter(is_sound, top.updates)), top.request.run)


@contextmanager
def watched(agent: Agent, *, chunks: bool = False, fold: bool = False) -> Iterator[Agent]:
    """An agent to run in any way you like. Each run is drawn when the block ends.

    With `fold`, neighbouring layers that changed nothing share one bracket.
    """
    with traced(agent, Style(chunks, fold=fold)) as (agent, _):
        yield agent


def draw_here(block: Any) -> None:
    from .terminal.blocks import draw

    draw(block)


def end_as_a_script() -> None:
    """A demo draws an error and goes on, so only its exit code can tell a script about it."""
    if any(model.failure for model in real_models):
        sys.stdout.flush()
        os._exit(1)  # `sys.exit` has no effect this late


def quiet_on_ctrl_c(kind: type[BaseException], *details: Any) -> None:
    if kind is not KeyboardInterrupt:
        sys.__excepthook__(kind, *details)


channel.hosts.insert(0, channel.Host(draw_here))  # for when no host is connected
if len(channel.hosts) == 1:
    atexit.register(end_as_a_script)
    if sys.excepthook is sys.__excepthook__:
        sys.excepthook = quiet_on_ctrl_c
