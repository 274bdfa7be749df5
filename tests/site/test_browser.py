"""A small course, built by the real command and read in Chromium."""

import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urldefrag

import pytest
from playwright.sync_api import expect, sync_playwright

from callnext_tutor.course.lessons import Lesson

LESSONS = Path(__file__).parents[2] / "lessons"
FIVE = Lesson(LESSONS / "05_stacking_order")
PAGE, DECK = (f"lessons/{FIVE.slug}/{name}.html" for name in ("index", "slides"))
ODD_PAGE, ODD_DECK = (f"lessons/03_termination/{name}.html" for name in ("index", "slides"))
QUIET = "--disable-background-networking --disable-component-update --disable-sync --no-first-run"
MARKUP = "<img src=x onerror=alert(1)> </script> {{ 7 * 7 }} &amp; :smile:"
LONG_FUNCTION = "def long():\n" + "".join(f"    step_{number}()\n" for number in range(45))
HOME = """# Home

[Five](lessons/05_stacking_order/) [Manual](docs/manual.md#stop-and-__call__) [Keys](.env)
[Runtime](shared/callnext/chain.py) [Examples](docs/examples) [Gone](tests/gone.py)
![A badge](https://example.org/badge.svg)

<!-- output: 03 1 -->
```text
```
"""


def lay_out(root):
    """Lesson 05 as it is, and lesson 03 with markup in its text and a function that is too long."""
    for name in ("03_termination", FIVE.slug):
        shutil.copytree(LESSONS / name, root / "lessons" / name)
    for name, old, new in [
        ("README.md", "## The problem\n", f"## The problem\n\n{MARKUP.replace('&', '&amp;')}\n"),
        ("README.md", "## Run it\n", f"```python\n{LONG_FUNCTION}```\n\n## Run it\n"),
        ("lesson.toml", 'hints = [\n    "', f'hints = [\n    "{MARKUP} '),
        ("main.py", '"What is my password?"', f'"My password {MARKUP}"'),
        ("starter.py", "\nTOPICS", f'\n"""\n```\n# {MARKUP}\n```\n"""\nTOPICS'),
    ]:
        path = root / "lessons/03_termination" / name
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new), "utf-8")
    (root / "docs/examples").mkdir(parents=True)
    (root / "docs/examples/café menu.py").write_text("print('bonjour')", "utf-16")
    (root / "docs/manual.md").write_text("# Manual\n\n## Stop, and `__call__`\n\nText.\n")
    (root / "README.md").write_text(HOME)
    (root / ".env").write_text("OPENAI_API_KEY=sk-planted")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("my course")
    lay_out(root)
    command = [sys.executable, "-m", "callnext_tutor", "site"]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return root / "site", done.stdout


@pytest.fixture(scope="module")
def served(built):
    """The site's address. It is in a subfolder, as on a university's server."""
    handler = partial(SimpleHTTPRequestHandler, directory=built[0].parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("There is no chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def visit(browser, built, served):
    """Opens a page. A request to anywhere else, a missing file or an error fails the test."""
    disk, faults = f"{built[0].as_uri()}/", []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def open_page(path, from_disk=False, **options):
        context = browser.new_context(**options)
        context.set_default_timeout(15_000)
        context.route(lambda url: not url.startswith((served, disk, "blob:")), refuse)
        context.on("response", lambda got: got.status >= 400 and faults.append(got.url))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page = context.new_page()
        page.goto((disk if from_disk else served) + path)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert not faults


@pytest.mark.parametrize("from_disk", [False, True])
def test_search_leads_to_the_lesson(visit, from_disk):
    page = visit("index.html", from_disk)
    page.locator(".md-search__button").click()
    page.get_by_placeholder("Search").fill("coat")
    page.get_by_role("option", name="wrapped last, run first").click()
    expect(page.locator("h1")).to_contain_text("Stacking order")


def test_search_gives_no_answers_away(built):
    index = (built[0] / "search.json").read_text("utf-8")
    assert "screenshot of a refusal" in index
    for answer in ("so that the audit never sees", "mask is outside audit", "never run. "):
        assert answer not in index


def test_hints_solution_and_quiz_wait_to_be_asked(visit):
    page = visit(PAGE)
    expect(page.get_by_text("return Agent(model, middleware=[])")).to_be_visible()
    for fold, inside in [("Hint 3 of 3", "mask is outside audit"), ("The solution", "use(cache)")]:
        expect(page.get_by_text(inside)).to_be_hidden()
        page.get_by_text(fold, exact=True).click()
        expect(page.get_by_text(inside)).to_be_visible()

    question, options = FIVE.about.quiz[0], page.locator(".quiz > button")
    expect(page.locator(".why:visible")).to_have_count(0)
    options.nth(question.answer % len(question.options)).click()
    expect(page.locator(".quiz [role=status]")).to_contain_text("Not")
    expect(page.locator(".why:visible")).to_have_text([each.why for each in question.options])
    options.nth(question.answer - 1).press("Enter")
    expect(page.locator(".quiz [role=status]")).to_contain_text("Yes")


def test_the_starter_is_copied_as_it_is(visit):
    page = visit(PAGE, permissions=["clipboard-read", "clipboard-write"])
    page.locator(".starter").get_by_title("Copy to clipboard").click()
    assert page.evaluate("navigator.clipboard.readText()") == FIVE.read("starter.py").strip()


def test_a_trace_fits_a_phone_and_has_colours_in_both_modes(visit):
    page = visit(PAGE, viewport={"width": 360, "height": 740}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    picture = page.locator(".picture").first
    assert picture.evaluate("it => it.scrollWidth <= it.clientWidth")
    assert picture.evaluate("it => parseFloat(getComputedStyle(it).fontSize)") >= 12
    bars = picture.locator(".chunk").last.locator(".who + .mark").all()
    boxes = [bar.bounding_box() for bar in bars]
    assert [box["y"] + box["height"] for box in boxes[:-1]] == pytest.approx(
        [box["y"] for box in boxes[1:]], abs=0.1
    )
    refused = picture.get_by_text("refused", exact=True)
    expect(refused).to_have_css("color", "rgb(255, 133, 128)")
    page.get_by_title("Switch to light mode").click()
    expect(refused).to_have_css("color", "rgb(184, 29, 36)")


def test_lesson_text_stays_text(visit):
    page = visit(ODD_PAGE)
    for place in ("article .section > p", "details.tip", ".starter", ".picture"):
        assert any(MARKUP in text for text in page.locator(place).all_text_contents()), place
    deck = visit(ODD_DECK)
    for place in (".body > p", ".body li", ".notes", ".picture"):
        assert any(MARKUP in text for text in deck.locator(place).all_text_contents()), place
    assert page.locator("article img").count() == deck.locator("img").count() == 0


def test_every_link_leads_somewhere(visit, built):
    site, page = built[0], visit("index.html", from_disk=True)
    expect(page.locator("article")).to_contain_text("A badge")
    expect(page.locator(".picture")).to_contain_text("not reached")
    links = page.evaluate(
        """pages => pages.flatMap(([address, html]) => {
          const found = new DOMParser().parseFromString(html, "text/html").links;
          return [...found].map(link => new URL(link.getAttribute("href"), address).href);
        })""",
        [[path.as_uri(), path.read_text("utf-8")] for path in site.rglob("*.html")],
    )
    reached = {}
    for url, anchor in map(urldefrag, set(links)):
        name = unquote(url.removeprefix(f"{site.as_uri()}/"))
        reached[name] = (site / name).read_text("utf-8")
        assert not anchor or f'id="{unquote(anchor)}"' in reached[name], (url, anchor)
    assert "compose" in reached["shared/callnext/chain.py.html"]
    assert "bonjour" in reached["docs/examples/café menu.py.html"]
    assert {PAGE, DECK, "docs/manual.html"} <= reached.keys()


def test_a_link_to_a_private_or_missing_file_is_reported(built):
    site, printed = built
    assert "README.md: .env" in printed
    assert "README.md: tests/gone.py" in printed
    assert not any(b"sk-planted" in path.read_bytes() for path in site.rglob("*") if path.is_file())


def test_a_deck_asks_before_it_tells(visit):
    page = visit(DECK)
    titles = list(dict.fromkeys(page.locator("h2").all_text_contents()))
    assert [re.split("[:(]", title)[0].strip() for title in titles] == [
        *("The problem", "How it works", "Predict", "Run it", "The gotcha"),
        *("Quiz", "The answer is", "Discuss", "Your turn"),
    ]
    predict = page.locator("section", has=page.locator("h2", has_text="Predict")).locator(".body")
    expect(predict).to_contain_text("Tell me something harmful.")
    expect(predict).not_to_contain_text("refused")


def test_the_speaker_sees_the_teaching_notes(visit):
    page = visit(DECK, from_disk=True)
    page.wait_for_function("Reveal.isReady()")
    assert FIVE.about.misconception not in page.locator("body").inner_text()
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    notes = speaker.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text(FIVE.about.misconception, timeout=15_000)
    expect(notes).to_contain_text(FIVE.about.ask_the_room)


@pytest.mark.parametrize("deck", [DECK, ODD_DECK])
def test_every_slide_fits_at_a_readable_size(visit, deck):
    page = visit(deck, viewport={"width": 1280, "height": 720})
    page.wait_for_function("Reveal.isReady()")
    unfit = page.evaluate(
        """() => Reveal.getSlides().flatMap((slide, index) => {
          Reveal.slide(index);
          return [...slide.querySelectorAll(".body *")].filter(each => {
            const { right, bottom } = each.getBoundingClientRect();
            return right > 1280 || bottom > 700 || parseFloat(getComputedStyle(each).fontSize) < 24;
          }).map(each => `slide ${index + 1}: ${each.textContent}`);
        })"""
    )
    assert unfit == []
    code = "".join(page.locator(".body .listing").all_text_contents())
    assert (LONG_FUNCTION in code) == (deck == ODD_DECK)  # split, with no line lost or repeated
