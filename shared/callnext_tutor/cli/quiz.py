import click

from ..course.prompts import LETTERS
from ..hosts.jobs import job_for
from ..hosts.process import Process
from ..terminal.desk import drawn
from ..terminal.questions import action_rows
from ..terminal.screen import ask, heading, say, show
from .options import lesson_argument, workspace_here


@click.command()
@lesson_argument
def command(lesson: str | None) -> None:
    """Answer a lesson's quiz."""
    chosen = workspace_here().choose(lesson)
    with Process() as process:
        for name, question in chosen.about.questions.items():
            heading("Quiz")
            show(action_rows(question))
            say()
            letters, answer = tuple(LETTERS[: len(question.options)]), ""
            while answer not in letters:
                if (typed := ask(f"Your answer ({', '.join(letters)}): ")) is None:
                    return
                answer = typed.lower()
            drawn(process.messages(job_for("step", chosen, step=name, text=answer)))
