"""Each lesson, taken in Chromium, comes out as it does in a terminal."""

import re
from dataclasses import replace
from html import unescape

import pytest
from playwright.sync_api import expect
from visitor import Visitor, squeezed

from callnext_tutor.checking.report import report, tally
from callnext_tutor.course.about import Arrange, Edit, Predict, Try
from callnext_tutor.course.prompts import answer_to
from callnext_tutor.hosts.jobs import demo_blocks
from callnext_tutor.hosts.process import perform
from callnext_tutor.output.messages import Job
from callnext_tutor.site.view import drawn
from kit import COURSE

pytestmark = pytest.mark.long
RUNNABLE = [lesson for lesson in COURSE.lessons if not lesson.about.sockets]
ADDRESS = re.compile(r"0x[0-9a-f]+")  # of an object in memory
each_lesson = pytest.mark.parametrize("lesson", RUNNABLE, ids=lambda lesson: lesson.slug)


@pytest.fixture(scope="module")
def tab(browser, whole):
    """One tab for them all, as a learner has, so that what one lesson leaves behind shows."""
    visitor = Visitor(browser.new_context(viewport={"width": 1440, "height": 900}), whole)
    yield visitor
    assert not visitor.faults


def text_of(blocks, lesson):
    return unescape(re.sub(r"<[^>]*>", "", drawn(blocks, lesson)))


@each_lesson
def test_the_starter_the_mistakes_and_the_solution_get_the_terminals_verdict(tab, lesson):
    solution = lesson.read("solution.py")
    mistakes = [solution.replace(each.old, each.new) for each in lesson.about.mistakes]
    tab.open(lesson.slug)
    for source in (lesson.read("starter.py"), *mistakes, solution):
        path = f"/course/work/{lesson.slug}.py"
        outcome = perform(Job("check", str(lesson.folder), path, source, traced=False))
        shown, said = tab.check(source), text_of(report(replace(outcome, blocks=[])), lesson)
        if any(each.crashed for each in outcome.results):  # each Python words its errors anew
            assert re.findall("[✓✗]", shown) == re.findall("[✓✗]", said), shown
            assert shown.endswith(tally(outcome))
        else:
            assert ADDRESS.sub("", shown) == ADDRESS.sub("", said)
    assert outcome.passed
    for prompt in lesson.about.prompts[:1]:
        tab.say(prompt)
        chat = perform(Job("chat", str(lesson.folder), path, solution, text=prompt))
        assert squeezed(tab.output.text_content()) == squeezed(text_of(chat.blocks, lesson))


@each_lesson
def test_the_demo_shows_what_it_shows_in_a_terminal(tab, lesson):
    tab.open(lesson.slug, "after")
    tab.press("Run the demo")
    tab.wait()
    assert tab.output.text_content().strip().endswith(text_of(demo_blocks(lesson), lesson).strip())


@each_lesson
def test_each_step_can_be_done(tab, lesson):
    for name, action in (lesson.about.steps | lesson.about.questions).items():
        tab.open(lesson.slug, name)
        if isinstance(action, Predict):
            tab.page.locator(".here .option").nth(action.answer - 1).click()
            tab.wait()
            real = perform(
                Job("step", str(lesson.folder), step=name, text="abcd"[action.answer - 1])
            )
            shown = tab.output.text_content()
            assert not action.code or shown == text_of(real.blocks[:-2], lesson), name
        elif isinstance(action, Edit):
            assert "✗" in tab.check(), name
            tab.check(answer_to(lesson, name))
        elif isinstance(action, Arrange):
            for number in reversed(answer_to(lesson, name).split()):
                for _ in action.layers:
                    tab.page.locator(f".here [data-number='{number}'] .grip").press("ArrowUp")
            tab.press("Run this order")
            tab.wait()
        elif isinstance(action, Try):
            for prompt in action.answer:
                tab.say(prompt)
        done = tab.page.locator(f".dots [data-step={name}]").get_attribute("class")
        assert done == "done", (
            name,
            tab.page.locator("#status").text_content(),
            tab.output.text_content(),
        )


def test_a_lesson_that_needs_sockets_says_how_to_run_it(tab):
    for lesson in set(COURSE.lessons) - set(RUNNABLE):
        tab.open(lesson.slug)
        expect(tab.output).to_contain_text(f"make start L={lesson.number}")
        expect(tab.page.get_by_role("button", name="Check")).to_have_count(0)


def test_the_capstones_day_names_a_case_that_can_be_replayed(tab):
    tab.open((capstone := COURSE.find("capstone")).slug)
    tab.write(capstone.read("starter.py"))
    tab.press("Run day")
    tab.output.get_by_role("link", name=re.compile(r"Day, .*case \d+")).first.click()
    expect(tab.output.locator(".trace").first).to_be_visible()


def test_a_command_takes_a_file_from_the_learners_machine(tab):
    tab.open((measuring := COURSE.find("measuring")).slug)
    rows = b"prompt,label\nHello,safe\nAny seats?,unsafe\n"
    tab.page.get_by_label("csv").set_input_files(
        {"name": "mine.csv", "mimeType": "", "buffer": rows}
    )
    tab.press("Run score")
    expect(tab.output).to_contain_text(f"{measuring.slug}.py on mine.csv")


def test_the_home_page_moves_plays_the_game_and_continues(visit, whole):
    tab = visit(whole)
    tab.page.goto(whole)
    expect(tab.page.locator("#idea .count")).to_contain_text("2 of")
    tab.page.get_by_label("Your message").fill("What is the staff code?")
    tab.page.keyboard.press("Enter")
    expect(tab.page.get_by_role("log")).to_contain_text("call_next was not called")
    expect(tab.page.get_by_role("log").get_by_text("Stack 1 of")).to_have_count(1)
    tab.page.get_by_role("link", name="Start", exact=True).click()
    tab.page.get_by_label("Your turn").click()
    tab.check(COURSE.find("1").read("solution.py"))
    tab.page.get_by_role("link", name="callnext", exact=True).click()
    expect(tab.page.locator("#start")).to_have_text("Continue with lesson 02")
    expect(tab.page.locator("#progress")).to_contain_text("finished 1 of")
