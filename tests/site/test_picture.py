import pytest

from callnext import Agent, Refusal
from callnext.models import ScriptedModel
from callnext_tutor import screen
from callnext_tutor.demo import heading, show
from callnext_tutor.site.picture import WIDTH, read_output


async def echo(request, call_next):
    yield Refusal(request.text)


@pytest.mark.parametrize(
    "prompt",
    ["Hello", "one two three " * 20 + "four", "x" * 200, "two\nlines", "y" * 72, "a │ └ b"],
)
async def test_a_drawn_run_is_read_back_without_the_terminals_wrapping(prompt, monkeypatch):
    monkeypatch.setattr(screen.console, "_width", WIDTH + 1)
    with screen.console.capture() as drawn:
        heading("A part")
        await show(Agent(ScriptedModel(), middleware=[echo]), prompt)
    (part,) = read_output(drawn.get())
    (chunk,) = part.chunks
    assert (part.title, chunk.prompt) == ("A part", prompt)
    assert [(row.who.plain, row.marks, row.words.plain) for row in chunk.rows[1:]] == [
        ("", "┌", "echo"),
        ("", "│·", "model (scripted)  not reached"),
        ("", "└", "echo  refused; next was not called"),
        ("agent", "", prompt),
        ("", "", "0 model calls, 0 tokens"),
    ]


def test_a_table_keeps_its_columns_and_prose_may_wrap():
    prose = "word " * 15 + "and\nmore."
    (part,) = read_output(f"layer  calls\nguard  0\n\n{prose}\n")
    assert [chunk.columns for chunk in part.chunks] == [12, 0]
    assert [row.words.plain for row in part.chunks[1].rows] == [prose.replace("\n", " ")]
