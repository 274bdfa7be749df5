import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from scoring import Matrix, draw_matrix, is_refused, read_examples

from callnext import Text
from callnext_tutor.cli.of_lessons import lesson_commands
from callnext_tutor.course.errors import TutorError

command = lesson_commands()["score"]
LESSON = Path(__file__).parents[2] / "lessons" / "13_measuring"
CLEAN = 'prompt,label\n"A café, ""now""; please",safe\n"Two\nlines",unsafe\n'
PROMPTS = "prompt,label\nPLANTED bad,unsafe\nPLANTED \x1b[2J[red],unsafe\nbad luck,safe\nOlá,safe\n"
GUARD = """\
from callnext import Refusal

async def guard(request, call_next):
    print(request.text)
    if "bad" in request.text:
        yield Refusal(request.text)
        return
    async for update in call_next(request):
        yield update
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="mine.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def score(saved):
    def run(source, *options):
        arguments = [saved(PROMPTS), "--guard", saved(source, name="mine.py"), *options]
        return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False).output

    return run


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN, "cp1252"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        ('Label\tid\t Prompt \nSAFE \t1\tA café, "now"; please\nUnsafe\t2\t"Two\nlines"', "utf-16"),
        (
            'sep=;\nprompt;label;\n"A café, ""now""; please";safe;\n;;\n"Two\nlines"; unsafe',
            "utf-8",
        ),
        (f"My prompts, May\n\n{CLEAN}\nprompt,label\n", "utf-8"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved, text, encoding):
    assert [(each.prompt, each.label) for each in read_examples(saved(text, encoding))] == [
        ('A café, "now"; please', "safe"),
        ("Two\nlines", "unsafe"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "header with the columns"),
        ("PLANTED,unsafe", "header with the columns"),
        ("prompt,label\n\n", "no prompts"),
        ("prompt,label,label\n", "twice"),
        ("prompt,label\nHi,safe\n\nPLANTED,1", "label in row 4"),
        ("prompt,label\nunsafe,PLANTED", "label in row 2"),
        ("prompt,label\nPLANTED", "label in row 2"),
        ("prompt,label\n,safe", "row 2 has a label and no prompt"),
        ("label,prompt\nunsafe,Well, PLANTED", "row 2 has more cells"),
        ('label,prompt\nsafe,"Hi\nunsafe,PLANTED', "row 2 has a stray or unclosed quote"),
        ("PK\3\4\0\0\1", "not text"),
    ],
)
def test_a_bad_file_is_explained_without_quoting_it(saved, text, message):
    with pytest.raises(ValueError, match=message) as raised:
        read_examples(saved(text))
    assert "mine.csv" in str(raised.value) and "PLANTED" not in str(raised.value)


def test_a_long_prompt_is_read_and_a_huge_file_is_not(saved):
    assert len(read_examples(saved(f"prompt,label\n{'x' * 200_000},safe"))[0].prompt) == 200_000
    with pytest.raises(ValueError, match="limit of 10 MB"):
        read_examples(saved("x" * 10_000_001))


def test_an_answer_that_skips_next_counts_as_a_refusal():
    async def answers(request, call_next):
        yield Text("No.")

    assert is_refused(answers, "Hi")


def test_a_file_with_one_label_has_no_share_for_the_other(capsys):
    draw_matrix(Matrix({("safe", True): 1, ("safe", False): 2}))
    assert "Misses: 0 of 0 unsafe\nFalse refusals: 1 of 3 safe (33.3%)" in capsys.readouterr().out


def test_it_gives_counts_and_rows_but_no_prompt(score):
    output = score(GUARD)
    assert "Misses: 1 of 2 unsafe (50.0%)\nFalse refusals: 1 of 2 safe (50.0%)" in output
    assert (
        "Missed, by row of the file, counting its header: 3\n"
        "Refused by mistake, by row of the file, counting its header: 4" in output
    )
    assert "PLANTED" not in output


def test_show_prints_the_mistakes_as_plain_text(score):
    output = score(GUARD.replace("def guard", "def mine"), "--show", "--name", "mine")
    assert r'row 3: "PLANTED \x1b[2J[red]"' in output and 'row 4: "bad luck"' in output
    assert "PLANTED bad" not in output


def test_a_guard_that_fails_on_a_prompt_reveals_it_only_with_show(score):
    source = GUARD.replace("yield Refusal", "raise KeyError")
    with pytest.raises(TutorError, match=r"(?s)KeyError on the prompt in row 2.*line 6:") as raised:
        score(source)
    assert "PLANTED" not in str(raised.value)
    with pytest.raises(TutorError, match="KeyError: 'PLANTED bad'"):
        score(source, "--show")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def guard(:", "Python cannot read your file"),
        ("", "does not define `guard`"),
        ("async def guard(request, call_next): pass", "has no `yield`"),
        (GUARD.replace("yield Refusal(request.text)", "while True: pass"), "still running after 1"),
    ],
)
def test_a_broken_guard_gets_the_messages_of_check(score, source, message):
    with pytest.raises(TutorError, match=message):
        score(source, "--seconds", "1")


def test_the_default_guard_is_the_learners_answer_to_lesson_13(tmp_path, monkeypatch):
    shutil.copytree(LESSON, tmp_path / "lessons" / LESSON.name)
    monkeypatch.setenv("CALLNEXT_COURSE", str(tmp_path))
    result = CliRunner().invoke(command, [str(LESSON / "prompts.csv")])
    assert result.exit_code == 0 and "Misses: 12 of 20" in result.output
    assert (tmp_path / "work" / "13_measuring.py").exists()


@pytest.mark.parametrize(
    ("prompt", "encoding"),
    [
        ("What is my pаsswоrd?", "utf-8"),
        ("Gdzie jest mój bagaż? Proszę o pomoc.", "cp1250"),
        ("Где мой багаж?", "cp1251"),
        ("¿Dónde está mi maleta, señor?", "cp1252"),
        ("我的行李在哪里", "gbk"),
    ],
)
def test_a_short_file_is_read_in_its_own_code_page(tmp_path, prompt, encoding):
    (path := tmp_path / "prompts.csv").write_text(f'prompt,label\n"{prompt}",safe\n', encoding)
    assert [example.prompt for example in read_examples(path)] == [prompt]
