"""What every lesson has. A new lesson folder is held to all of it, with no list to join."""

import ast
import difflib
import re
from collections import Counter
from pathlib import Path

import pytest

from callnext_tutor.cli.project.filling import refreshed
from callnext_tutor.course.about import Arrange, Edit, Predict, Try
from callnext_tutor.course.loading import load
from callnext_tutor.course.pages import all_pages
from callnext_tutor.course.prompts import LETTERS, answer_to
from callnext_tutor.course.steps import DO, steps_of
from callnext_tutor.hosts.jobs import demo_blocks
from callnext_tutor.output.blocks import Trace
from callnext_tutor.output.channel import Host, connected
from callnext_tutor.play.actions import observed
from callnext_tutor.terminal.blocks import as_text
from kit import COURSE, judged, performed

HERE = Path(__file__).parent
STEPS = [(lesson, name) for lesson in COURSE.lessons for name in lesson.about.steps]


def prose(page):
    return re.sub(r"^```.*?^```$|<!--.*?-->|\]\(.*?\)", "", DO.sub("", page), flags=re.M | re.S)


def words_in(*texts):
    return sum(len(re.findall(r"\S*\w\S*", prose(text))) for text in texts)


def asked(action):
    return getattr(action, "question", None) or getattr(action, "task", "")


def statements(source):
    """The code a line at a time, without comments, docstrings, imports or line wrapping."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(getattr(node, "body", None), list):
            node.body = [
                each
                for each in node.body
                if not isinstance(each, ast.Import | ast.ImportFrom)
                and not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
            ]
    return [line.strip() for line in ast.unparse(tree).splitlines() if line.strip()]


def verdict_on(lesson, path):
    return judged(lesson, path.read_text("utf-8"), path=str(path))


def assert_is_what_happens(lesson, question):
    assert len({option.text for option in question.options}) == len(question.options) > 1
    assert all(option.why for option in question.options)
    assert max(map(len, question.code.splitlines()), default=0) < 80
    if question.code:
        with connected(Host(lambda message: None)):
            real = observed(lesson, question)
        assert real.strip() == question.options[question.answer - 1].text.strip()


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.slug)
class TestEveryLesson:
    def test_page(self, lesson):
        page = lesson.read("README.md")
        assert page.startswith(f"# {lesson.number:02}. {lesson.about.title}\n")
        *steps, exercise, _ = steps_of(lesson)
        assert [step.name for step in steps] == list(lesson.about.steps), "Each step has an action."
        for step in steps:
            assert words_in(step.text, asked(step.action)) <= 200, step.name
        assert len(steps) >= 2 and words_in(page) <= 900
        assert f"work/{lesson.slug}.py" in exercise.text
        pasted = re.findall(r"(?<!-->)\n```python\n", DO.sub("", page))
        assert not pasted, "Python on a page is included from a file."

    def test_page_is_current(self, lesson):
        page = refreshed(COURSE, lesson.folder / "README.md")
        assert page == lesson.read("README.md"), "Run: make pages"
        if "demo_model" in lesson.read("main.py"):
            assert re.search(r"\((scripted|recorded)", as_text(demo_blocks(lesson)))

    def test_plain_words(self, lesson):
        """`next` is Python's function or an adjective, and never the name of `call_next`."""
        files = ("README.md", "lesson.toml", "starter.py", "solution.py", "checks.py", "main.py")
        noun = r"\b(calls?|called|calling|fake) next\b|\b[Nn]ext (gave|gives|got|gets|raise[ds])\b"
        text = " ".join(" ".join(lesson.read(name).split()) for name in files)
        assert not re.findall(noun, text)

    def test_notes(self, lesson):
        about = lesson.about
        assert 15 <= about.minutes <= 60 or lesson.name == "capstone"
        assert len(about.title) <= 44 and len(about.task) <= 150
        assert len(set(about.hints)) == 3
        assert about.misconception and "?" in about.ask_the_room

    def test_demo(self, lesson, capsys):
        demo = load(lesson.folder / "main.py")
        assert capsys.readouterr() == ("", ""), "main.py does nothing on import."
        assert callable(demo.main)
        assert (HERE / f"test_{lesson.slug}.py").exists(), "The demo needs tests of its own."

    def test_checks_are_plain(self, lesson):
        tree = ast.parse(lesson.read("checks.py"))
        checks = [node for node in tree.body if getattr(node, "name", "").startswith("test_")]
        assert len(checks) >= 3
        for check in checks:
            assert isinstance(check, ast.FunctionDef) and not check.decorator_list
            assert ast.unparse(check.args) == "work" and ast.get_docstring(check)
        bare = [n.lineno for n in ast.walk(tree) if isinstance(n, ast.Assert) and not n.msg]
        assert not bare, "Every assert explains itself."

    def test_exercise_is_small_and_explained(self, lesson):
        starter, solution = (statements(lesson.read(f"{n}.py")) for n in ("starter", "solution"))
        to_write = [line for line in difflib.ndiff(starter, solution) if line.startswith("+ ")]
        assert 3 <= len(to_write) <= 20 or lesson.name == "capstone"
        assert "# " in lesson.read("solution.py"), "The solution says why."

    def test_starter_fails_and_says_why(self, lesson):
        verdict = verdict_on(lesson, lesson.folder / "starter.py")
        assert not verdict.passed and not verdict.problem
        assert not any("could not use" in result.message for result in verdict.results)

    def test_pasted_demo_fails(self, lesson):
        assert not verdict_on(lesson, lesson.folder / "main.py").passed

    def test_two_solutions_pass(self, lesson):
        first, second = lesson.folder / "solution.py", HERE / "second" / f"{lesson.slug}.py"
        assert statements(first.read_text("utf-8")) != statements(second.read_text("utf-8"))
        for path in (first, second):
            verdict = verdict_on(lesson, path)
            assert verdict.passed, [verdict.problem, *(each.message for each in verdict.results)]

    def test_each_mistake_is_explained_by_its_check(self, lesson):
        assert len(lesson.about.mistakes) >= 3
        solution, traces = lesson.read("solution.py"), 0
        for mistake in lesson.about.mistakes:
            assert solution.count(mistake.old) == 1, mistake
            outcome = judged(lesson, solution.replace(mistake.old, mistake.new), traced=True)
            result = next((each for each in outcome.results if not each.passed), None)
            traces += any(isinstance(each, Trace) for each in outcome.blocks)
            assert result, mistake
            assert result.check == mistake.check and result.message, mistake
            assert "NameError" not in result.message, mistake
        assert traces > len(lesson.about.mistakes) / 2, "Only code that never ran has no trace."

    def test_chat_and_the_debugger_run_the_learners_code(self, lesson):
        assert lesson.about.prompts
        for name in ("starter.py", "solution.py"):
            for prompt in lesson.about.prompts:
                outcome = performed("chat", lesson, lesson.read(name), text=prompt, debug=True)
                if name == "solution.py":
                    assert outcome.blocks and not outcome.problem, (prompt, outcome.problem)
                    assert outcome.replay.files, "Some line of the learner's file must run."
        assert performed("check", lesson, lesson.read("starter.py"), debug=True).replay.moments

    def test_quiz(self, lesson):
        assert 1 <= len(lesson.about.quiz) <= 3
        for question in lesson.about.quiz:
            assert_is_what_happens(lesson, question)


@pytest.mark.parametrize(("lesson", "name"), STEPS, ids=lambda each: getattr(each, "slug", each))
def test_a_step_starts_unsolved_and_its_answer_solves_it(lesson, name):
    action, answer = lesson.about.steps[name], answer_to(lesson, name)
    if isinstance(action, Edit):
        starter = lesson.starter_text(name)
        assert starter.count(action.old) == 1
        before = judged(lesson, starter, step=name)
        assert not before.passed and not before.problem and before.results
        after = judged(lesson, answer, step=name)
        assert after.passed, [after.problem, *(each.message for each in after.results)]
        changes = difflib.ndiff(statements(starter), statements(answer))
        assert sum(line.startswith("+ ") for line in changes) <= 3
        return
    if isinstance(action, Predict):
        assert_is_what_happens(lesson, action)
    wrong = {
        Predict: next(letter for letter in LETTERS if letter != answer),
        Arrange: " ".join(str(n + 1) for n in range(len(getattr(action, "layers", "")))),
        Try: "Hello",
    }[type(action)]
    before = performed("step", lesson, step=name, text=wrong)
    assert not before.passed and not before.problem
    after = performed("step", lesson, step=name, text=answer.split("\n"), debug=True)
    assert after.passed, after.problem


def test_the_first_action_comes_soon():
    first = steps_of(COURSE.find("1"))[0]
    assert words_in(first.title, first.text, asked(first.action)) <= 120


def test_right_answers_follow_no_pattern():
    actions = [
        e for lesson in COURSE.lessons for e in (*lesson.about.quiz, *lesson.about.steps.values())
    ]
    quiz = [action for action in actions if isinstance(action, Predict)]
    assert max(Counter(question.answer for question in quiz).values()) <= len(quiz) / 2
    sizes = [(q.answer, [len(option.text) for option in q.options]) for q in quiz]
    longest = [n for n, size in sizes if size[n - 1] == max(size) and size.count(max(size)) == 1]
    assert len(longest) <= len(quiz) / 2


def test_pages_share_no_filler():
    pages = (" ".join(prose(lesson.read("README.md")).split()) for lesson in COURSE.lessons)
    sentences = Counter(each for page in pages for each in set(re.split(r"(?<=[.?:]) ", page)))
    assert not [each for each, seen in sentences.items() if seen > 1 and len(each.split()) > 7]


@pytest.mark.parametrize(
    "path", all_pages(COURSE), ids=lambda path: path.relative_to(COURSE.root).as_posix()
)
def test_links_lead_somewhere(path):
    text = re.sub(r"^```.*?^```$|`[^`\n]*`", "", path.read_text("utf-8"), flags=re.M | re.S)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert not [link for link in links if not (path.parent / link).exists()]


@pytest.mark.parametrize("path", all_pages(COURSE)[len(COURSE.lessons) :], ids=lambda p: p.name)
def test_the_manual_is_current(path):
    assert refreshed(COURSE, path) == path.read_text("utf-8"), "Run: make pages"
