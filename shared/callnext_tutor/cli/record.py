import click

from callnext import ModelError
from callnext.models import LiveModel, live_model

from ..course.errors import TutorError
from ..course.lessons import Course, Lesson
from ..hosts import extras
from ..output.blocks import counted
from ..play.models import live_if_asked, recording_path
from ..play.recordings import count_calls, most_calls, record
from ..terminal.screen import heading, in_terminal, say


@click.command()
@click.argument("lesson", required=False)
@click.option("--count", is_flag=True, help="Only count the calls. This needs no key.")
def command(lesson: str | None, count: bool) -> None:
    """Record a real model, for a class with no keys. With no LESSON, records them all."""
    course = Course.here()
    lessons = [course.find(lesson)] if lesson else course.lessons
    if count:
        plan(lessons)
        return
    live = live_if_asked(course.root) or live_model(course.root)
    if not isinstance(live, LiveModel):
        raise TutorError(live.problem)
    if not (expected := plan(lessons)):
        return
    if in_terminal():
        click.confirm(f"Call {live.provider.model} at {live.provider.host}?", abort=True)

    made, failed = 0, []
    for each, calls in expected.items():
        heading(each.title)
        try:
            made += record(each, live, recording_path(course.root, each.slug), most_calls(calls))
        except ModelError as error:
            say(f"\n{each.slug} was not recorded. An older recording stays as it was.", "bad")
            say(str(error), "bad")
            failed.append(each.slug)
    if saved := len(expected) - len(failed):
        say(f"\nRecorded {counted(made, 'call')} for {counted(saved, 'demo')} in recordings/.")
        say("With AF_LIVE off, demos now replay them. Read the files before you share them.")
    if failed:
        raise TutorError(f"Not recorded: {', '.join(failed)}.")


def plan(lessons: list[Lesson]) -> dict[Lesson, int]:
    """Say what recording would cost. Gives the lessons that call a model, and how often."""
    extras.require_for(*(each for each in lessons if "demo_model" in each.read("main.py")))
    expected = {lesson: calls for lesson in lessons if (calls := count_calls(lesson))}
    if not expected:
        say("There is no model call to record.")
        return expected
    total, most = sum(expected.values()), sum(map(most_calls, expected.values()))
    say(
        f"Recording {counted(len(expected), 'demo')} takes about {counted(total, 'model call')}. "
        "That is the count with the scripted model. A real one may ask for tools more or less "
        f"often, and is never given more than {most:,} calls."
    )
    return expected
