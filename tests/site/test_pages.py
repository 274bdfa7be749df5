"""What the build writes, and how it reads with no Python."""

import re
from urllib.parse import unquote, urldefrag
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from visitor import UNDER

import callnext
from callnext import middleware
from callnext_tutor.course.lessons import Course
from callnext_tutor.output.blocks import Heading, Row, Span, Speech, Trace, fixed, line
from callnext_tutor.site import view
from callnext_tutor.site.reference import reference
from callnext_tutor.site.stamp import is_current
from kit import COURSE

THREE = COURSE.find("3")
TAG = "<img src=x onerror=alert(1)>"


def test_every_kind_of_block_keeps_markup_as_text():
    trace = Trace([Speech("you", TAG)], [Row(1, "in", TAG, [Span(TAG)])], [], TAG)
    html = view.drawn([Heading(TAG), line(f"{TAG} `{TAG}`", indent=TAG), fixed(TAG), trace], THREE)
    assert "<img" not in html and html.count("&lt;img") == 9


@pytest.mark.parametrize(
    ("ours", "shown"),
    [
        ("`make check L=3`", 'data-do="check"'),
        ("`make chat L=03 ARGS=--demo`", ">Chat with the demo</a>"),
        ("`make check L=5`", '05_stacking_order/index.html#exercise">lesson 05</a>'),
        ("`work/03_termination.py`", "the editor"),
        ("`make doctor`", "<code>make doctor</code>"),
    ],
)
def test_a_command_is_said_in_the_pages_terms(ours, shown):
    assert shown in view.words(ours, THREE)


def test_the_reference_has_each_public_function_with_its_docstring():
    page = reference()
    for name in [*middleware.__all__, "Agent", "compose"]:
        value = getattr(middleware, name, None) or getattr(callnext, name)
        if str(getattr(value, "__module__", "")).startswith("callnext"):
            assert f"### `{name}`" in page and (value.__doc__ or "").split("\n")[0] in page
    assert "### `adapt`" in page


def test_the_site_is_whole_and_holds_nothing_private(small):
    site = small / "www" / UNDER
    for page in site.rglob("*.html"):
        for link in re.findall(r'<[^>]* (?:href|src)="(?!data:|https:)([^"?]*)', page.read_text()):
            assert (page.parent / unquote(urldefrag(link).url)).exists(), (page, link)
    overview = (site / "overview.html").read_text()
    assert "<img" not in overview and "{{ 7 * 7 }}" in overview
    assert "README.md: .env" in (small / "said.txt").read_text()
    names = ZipFile(site / "callnext.zip").namelist()
    names += ZipFile(site / "assets/lessons.zip").namelist()
    assert "callnext/start.py" in names and not [each for each in names if "/.env" in each]
    assert is_current(site, Course(small))
    assert not is_current(site, COURSE)


def test_from_a_disk_and_with_no_script_it_reads_and_says_how_to_run(small, visit):
    disk = (small / "www" / UNDER).as_uri() + "/"
    for scripts in (False, True):
        page = visit(disk, java_script_enabled=scripts).page
        page.goto(f"{disk}lessons/{THREE.slug}/index.html")
        expect(page.get_by_text("This page cannot run Python")).to_contain_text("make web")
        expect(page.get_by_role("heading", name="Your turn")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("termination")
    expect(page.locator(".found a").first).to_contain_text(THREE.about.title)
    page.get_by_role("searchbox").fill("retry")
    expect(page.locator(".found a b").first).to_have_text("retry")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{disk}docs/reference.html#retry")


def test_a_quiz_says_its_verdict_under_the_option_and_allows_another_try(small, visit):
    page = visit("file:", viewport={"width": 390, "height": 700}).page
    page.goto((small / "www" / UNDER / f"lessons/{THREE.slug}/index.html").as_uri())
    question, options = THREE.about.quiz[0], page.locator("#quiz1 .options li")
    right, wrong = options.nth(question.answer - 1), options.nth(question.answer % 2)
    wrong.get_by_role("button").dblclick()
    expect(wrong.get_by_text("Try again.")).to_be_in_viewport()
    expect(page.locator("#quiz1 .said:not(:empty)")).to_have_count(1)
    right.get_by_role("button").click()
    expect(right).to_contain_text("✓ Yes, it is")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
