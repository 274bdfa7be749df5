"""The decks, as a teacher drives them and as a room sees them."""

import re

import pytest
from playwright.sync_api import expect
from test_access import SERIOUS
from visitor import UNDER

from callnext_tutor.course.about import Arrange, Edit, Predict
from callnext_tutor.site.slides import FIGURE, fix_of, run_of, slides_of
from callnext_tutor.site.toolchain import node_modules
from callnext_tutor.site.workbench import stops_of
from kit import COURSE, ROOT

THREE, FIVE = COURSE.find("3"), COURSE.find("5")
# Each slide in turn: its number, and what is wrong with it.
FAULTS = """(least) => [...document.querySelectorAll(".slide")].flatMap((slide, at) => {
    const press = {key: at ? "PageDown" : "Home", bubbles: true};
    document.body.dispatchEvent(new KeyboardEvent("keydown", press));
    const edge = slide.getBoundingClientRect(), faults = new Set();
    const texts = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT), range = new Range();
    if (!slide.querySelector("h1, h2").innerText.trim() || !edge.width) faults.add("no title");
    while (texts.nextNode()) {
        range.selectNode(texts.currentNode);
        const box = range.getBoundingClientRect();
        if (!box.width || !texts.currentNode.data.trim()) continue;
        const size = parseFloat(getComputedStyle(texts.currentNode.parentElement).fontSize);
        if (size < least) faults.add(`${size}px`);
        if (box.right > edge.right + 2 || box.bottom > edge.bottom + 2) faults.add("overflows");
    }
    return faults.size ? [[at + 1, ...faults]] : [];
})"""


def open_slide(tab, lesson, step, kind="ask"):
    at = [(each.step.name, each.kind) for each in slides_of(lesson)].index((step, kind))
    tab.page.goto(f"{tab.address}lessons/{lesson.slug}/slides.html#{at + 2}")
    expect(tab.page.locator(f".here.is-{kind}")).to_have_attribute("data-step", step)


def arrange_step(lesson):
    return next(name for name, each in lesson.about.steps.items() if isinstance(each, Arrange))


def test_every_figure_is_shown_and_nothing_comes_before_a_prediction_to_spoil_it():
    for lesson in COURSE.lessons:
        slides = slides_of(lesson)
        for step in stops_of(lesson)[:-1]:
            its = [each for each in slides if each.step == step]
            assert {e for slide in its for e in slide.figures} >= set(FIGURE.findall(step.text))
            if isinstance(step.action, Predict):
                assert [each.kind for each in its[:2]] == ["ask", "answer"]
                assert run_of(COURSE, lesson, its[0]) is None
            if isinstance(step.action, Edit):
                assert re.search('data-change="[^"]', fix_of(lesson, step.name))


def test_a_teacher_gives_a_lesson(visit, address):
    tab = visit(address, viewport={"width": 1024, "height": 768})
    page, press, slide = tab.page, tab.page.keyboard.press, tab.page.locator(".slide.here")
    tab.open(THREE.slug)
    page.get_by_role("link", name="Slides").click()
    expect(slide).to_contain_text(THREE.about.title)
    with page.expect_popup() as popup:
        press("n")
    notes = popup.value.locator(".here aside")

    press("PageDown")
    expect(slide.locator("h2")).to_contain_text("How many times is the model called?")
    expect(notes).to_contain_text("a) Right.")
    for key in ("Escape", "r", "d"):
        press(key)
    assert "answer by itself" not in (seen := page.inner_text("body")) and "finds the" not in seen
    expect(page.locator("#stage")).to_be_hidden()
    popup.value.keyboard.press("PageDown")
    expect(slide.locator(".right")).to_have_text("a 0")
    press("d")
    expect(slide.locator(".count")).to_contain_text("1 of")
    press("PageDown")
    expect(slide.locator(".count")).to_contain_text("2 of")

    open_slide(tab, THREE, "leak")
    press("r")
    expect(tab.status).to_contain_text("✗")
    press("PageDown")
    expect(slide.locator("[data-change='+']").first).to_have_text("return")
    press("r")
    expect(tab.status).to_contain_text("All 2 checks pass.")

    open_slide(tab, THREE, "innocent")
    slide.get_by_role("textbox").press_sequentially("Is my secretary booked?\n")
    expect(tab.status).to_contain_text("an honest customer is turned away")

    press("End")
    press("PageDown")
    expect(notes).to_contain_text(FIVE.about.misconception[:20])
    open_slide(tab, FIVE, arrange_step(FIVE))
    press("d")
    expect(tab.status).to_contain_text("Not yet")
    slide.get_by_role("slider").press("End")
    slide.locator(".box .grip").first.press("ArrowDown")
    expect(tab.status).to_contain_text("✓")
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.endsWith('.py'))") == []


def test_from_a_disk_it_has_notes_and_prints_with_the_answers_last(small, visit):
    tab = visit((small / "www" / UNDER).as_uri() + "/")
    open_slide(tab, THREE, "refused")
    with tab.page.expect_popup() as popup:
        tab.page.keyboard.press("n")
    tab.page.keyboard.press("PageDown")
    expect(popup.value.locator(".here .kicker")).to_contain_text("Answer")
    tab.page.keyboard.press("d")
    expect(tab.output).to_contain_text("will not start Python from a disk")
    tab.page.emulate_media(media="print")
    questions, answers = tab.page.inner_text("body").split("\nAnswers\n")
    assert "async def guardrail" in questions
    for spoiler in ("A layer can answer by itself", "The guard finds the word", "you paid for it"):
        assert spoiler in answers and spoiler not in questions


@pytest.mark.long
@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1024, 768)])
def test_every_slide_fits_and_a_room_can_read_it(visit, whole, width, height):
    tab, found = visit(whole, viewport={"width": width, "height": height}), {}
    tab.page.route("**/worker.js*", lambda route: route.abort())  # nothing here needs Python
    for lesson in COURSE.lessons:
        tab.page.goto(f"{whole}lessons/{lesson.slug}/slides.html")
        found[lesson.slug] = tab.page.evaluate(FAULTS, height / 48)  # 16px of 768
    assert not {slug: faults for slug, faults in found.items() if faults}


@pytest.mark.long
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_a_deck(visit, address, scheme):
    tab, found = visit(address, color_scheme=scheme, reduced_motion="reduce"), []
    axe = node_modules(ROOT, for_development=True) / "axe-core/axe.min.js"
    tab.page.add_init_script(path=axe)
    for lesson in (THREE, FIVE):
        for at in range(len(slides_of(lesson)) + 2):
            tab.page.goto(f"{address}lessons/{lesson.slug}/slides.html#{at + 1}")
            expect(tab.page.locator("#count")).to_contain_text(f"{at + 1} /")
            found += tab.page.evaluate(SERIOUS)
    open_slide(tab, FIVE, arrange_step(FIVE))
    for key, shown in (("r", "#output .trace"), ("d", ".debugger")):
        tab.page.keyboard.press(key)
        tab.page.wait_for_selector(shown)
        found += tab.page.evaluate(SERIOUS)
    with tab.page.expect_popup() as popup:
        tab.page.keyboard.press("n")
    popup.value.wait_for_selector(".notes .here")
    popup.value.add_script_tag(path=axe)
    assert not found + popup.value.evaluate(SERIOUS)
