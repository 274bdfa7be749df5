"""What every lesson has. A new lesson folder is held to all of it, with no list to join."""

import ast
import asyncio
import difflib
import inspect
import re
from collections import Counter
from pathlib import Path

import pytest

from callnext import Agent
from callnext.models import ScriptedModel
from callnext.testing import FakeNext
from callnext_tutor.checking.judge import judge
from callnext_tutor.course.lessons import Course
from callnext_tutor.helpdesk import help_desk
from callnext_tutor.course.loading import load
from callnext_tutor.course.pages import SECTIONS, all_pages, refreshed, sections
from callnext_tutor.running import demo_output

HERE = Path(__file__).parent
COURSE = Course(HERE.parents[1])


def prose(page):
    return re.sub(r"^```.*?^```$|<!--.*?-->|\]\(.*?\)", "", page, flags=re.M | re.S)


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
    return judge(path, lesson.folder / "checks.py", lesson.about.seconds)


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.slug)
class TestEveryLesson:
    def test_page(self, lesson):
        page = lesson.read("README.md")
        assert page.startswith(f"# {lesson.number:02}. {lesson.about.title}\n")
        assert tuple(sections(page)) == SECTIONS
        assert 500 <= len(re.findall(r"\S*\w\S*", prose(page))) <= 900
        assert f"work/{lesson.slug}.py" in sections(page)["Your turn"]
        assert "<!-- code:" in sections(page)["How it works"]
        assert "<!-- output" in sections(page)["Run it"]
        pasted = re.findall(r"(?<!-->)\n```python\n", page)
        assert not pasted, "Python on a page is included from a file."

    def test_page_is_current(self, lesson):
        """This also runs main.py as a plain script."""
        page = refreshed(COURSE, lesson.folder / "README.md")
        assert page == lesson.read("README.md"), "Run: make pages"
        assert re.search(r"\((scripted|recorded)", demo_output(lesson)), "Say who answered."

    def test_notes(self, lesson):
        about = lesson.about
        assert 15 <= about.minutes <= 25 or (lesson.name, about.minutes) == ("capstone", 90)
        assert len(about.title) <= 44 and len(about.task) <= 150
        assert len(set(about.hints)) == 3
        assert about.misconception and "?" in about.ask_the_room

    def test_demo(self, lesson, capsys):
        demo = load(lesson.folder / "main.py")
        assert capsys.readouterr() == ("", ""), "main.py does nothing on import."
        assert isinstance(demo.build_agent(FakeNext()), Agent)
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

    def test_each_mistake_is_explained_by_its_check(self, lesson, tmp_path):
        assert len(lesson.about.mistakes) >= 3
        solution, path = lesson.read("solution.py"), tmp_path / f"{lesson.slug}.py"
        for mistake in lesson.about.mistakes:
            assert solution.count(mistake.old) == 1, mistake
            path.write_text(solution.replace(mistake.old, mistake.new), encoding="utf-8")
            result = next(each for each in verdict_on(lesson, path).results if not each.passed)
            assert result.check == mistake.check and result.message, mistake
            assert "NameError" not in result.message, mistake

    def test_quiz(self, lesson, capsys):
        quiz = lesson.about.quiz
        assert 1 <= len(quiz) <= 2 and any(question.code for question in quiz)
        for question in quiz:
            assert len({option.text for option in question.options}) == len(question.options) > 1
            assert all(option.why for option in question.options)
            assert max(map(len, question.code.splitlines()), default=0) < 80
            right = question.options[question.answer - 1]
            if question.code:
                names = {"ScriptedModel": ScriptedModel, "model": ScriptedModel(help_desk)}
                names |= vars(__import__("callnext")) | vars(load(lesson.folder / "main.py"))
                code = compile(question.code, "quiz", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
                if inspect.iscoroutine(pending := eval(code, names)):
                    asyncio.run(pending)
                assert capsys.readouterr().out.strip() == right.text.strip()


def test_right_answers_follow_no_pattern():
    quiz = [question for lesson in COURSE.lessons for question in lesson.about.quiz]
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
