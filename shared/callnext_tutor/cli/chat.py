import asyncio
from collections.abc import Iterator

from callnext import Agent, Session, label_of

from .. import extras
from ..course import Lesson
from ..demo import show
from ..helpdesk import help_desk
from ..loading import load
from ..model_choice import chat_model
from ..screen import heading, in_terminal, say
from ..workspace import Workspace
from . import on_a_lesson


@on_a_lesson
def command(workspace: Workspace, lesson: Lesson) -> None:
    """Send your own prompts to a lesson's agent."""
    extras.require_for(lesson)
    demo = load(lesson.folder / "main.py")
    heading(lesson.title)
    if hasattr(demo, "chat"):  # a lesson can hold the conversation in its own way
        demo.chat(typed())
        return
    model = chat_model(workspace.course.root, getattr(demo, "script", help_desk))
    say(f"This is the demo's agent, and not your file. The model is {label_of(model)}.")
    say("It remembers what was said. /new starts afresh, and /quit leaves.")
    converse(demo.build_agent(model))


def converse(agent: Agent) -> None:
    session = Session()
    with asyncio.Runner() as runner:
        for prompt in typed():
            if prompt == "/new":
                session = Session()
            else:
                runner.run(show(agent, prompt, session=session, longest=20_000))


def typed() -> Iterator[str]:
    """Each line that is not empty, until /quit."""
    return filter(None, iter(ask, "/quit"))


def ask() -> str:
    try:
        return input("\n> " if in_terminal() else "").strip()
    except (EOFError, KeyboardInterrupt):
        say()
        return "/quit"
