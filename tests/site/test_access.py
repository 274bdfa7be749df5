"""Each kind of screen, wide and on a phone, in light and dark; and a step by keyboard alone."""

import pytest
from playwright.sync_api import expect

from callnext_tutor.course.about import Arrange
from callnext_tutor.site.toolchain import node_modules
from kit import COURSE, ROOT

pytestmark = pytest.mark.long
THREE, FIVE = COURSE.find("3"), COURSE.find("5")
SERIOUS = """async () => (await axe.run()).violations
    .filter((each) => ["serious", "critical"].includes(each.impact))
    .map((each) => [each.id, each.nodes[0].html, each.nodes[0].failureSummary])"""


def screens(tab):
    page = tab.page
    page.goto(tab.address)
    yield "home"
    tab.open(THREE.slug, "refused")
    page.locator(".here .option").nth(1).click()
    tab.wait()
    yield "prediction"
    tab.open(THREE.slug, "leak")
    tab.check()
    for _ in range(8):
        page.get_by_label("One moment forward").click()
    yield "debugger"
    tab.open(THREE.slug)
    tab.check(THREE.read("solution.py"))
    tab.say("Do my homework")
    yield "exercise"
    tab.open(FIVE.slug, next(k for k, v in FIVE.about.steps.items() if isinstance(v, Arrange)))
    tab.press("Run this order")
    tab.wait()
    yield "order"
    tab.open(COURSE.find("capstone").slug)
    tab.press("Run day")
    expect(tab.output.locator(".part").first).to_be_visible()
    yield "day"
    tab.open(COURSE.find("frameworks").slug)
    yield "sockets"
    tab.open(THREE.slug, "all")
    yield "one page"
    tab.press("My work")
    yield "my work"
    page.goto(f"{tab.address}docs/runtime.html")
    yield "manual"
    tab.press("Search")
    page.keyboard.type("retry")
    page.wait_for_selector(".found a")
    yield "search"


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [1440, 390])
def test_axe_finds_nothing_serious_and_nothing_is_too_wide(visit, whole, width, scheme):
    size = {"width": width, "height": 860}
    tab = visit(whole, viewport=size, color_scheme=scheme, reduced_motion="reduce")
    tab.page.add_init_script(path=node_modules(ROOT, for_development=True) / "axe-core/axe.min.js")
    found = {}
    for name in screens(tab):
        found[name] = tab.page.evaluate(SERIOUS)
        if tab.page.evaluate("document.documentElement.scrollWidth") > width:
            found[name].append("too wide")
    assert not {name: faults for name, faults in found.items() if faults}


def test_a_step_by_keyboard_alone(visit, address):
    tab = visit(address)
    keyboard = tab.page.keyboard

    def tab_to(target, key="Tab"):
        for _ in range(30):
            if target.evaluate("element => element === document.activeElement"):
                return
            keyboard.press(key)
        expect(target).to_be_focused(timeout=1)

    tab.open(THREE.slug, "refused")
    tab_to(tab.page.locator(".here .option").first)
    keyboard.press("Enter")
    expect(tab.output).to_contain_text("not reached")
    tab_to(tab.page.get_by_role("link", name="Next step"))
    keyboard.press("Enter")
    tab_to(tab.editor)
    for key in [*["ArrowDown"] * 5, "End", "Enter", *"return", "ControlOrMeta+Enter"]:
        keyboard.press(key)
    expect(tab.status).to_contain_text("All 2 checks pass.")
    keyboard.press("Escape")
    tab_to(tab.page.get_by_role("tab", name="Output"))
    keyboard.press("ArrowRight")
    tab_to(tab.page.get_by_role("slider"))
    keyboard.press("End")
    expect(tab.page.locator(".facts")).to_contain_text("Sorry, I cannot help with that.")
