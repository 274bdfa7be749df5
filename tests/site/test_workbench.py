"""A learner's visit, in Chromium. One journey is quick, and .ci/run takes the rest."""

import json
import shutil
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from visitor import build, callnext, served, squeezed

from callnext_tutor.course.lessons import Course
from callnext_tutor.course.workspace import Workspace
from callnext_tutor.hosts.terms import ENDED, OVERRAN
from callnext_tutor.output.channel import FLOOD
from callnext_tutor.play.engine import ASKED, still_running
from kit import COURSE

THREE, FIVE = COURSE.find("3"), COURSE.find("5")
FILE, SOLUTION = f"work/{THREE.slug}.py", THREE.read("solution.py")
TAG = "<img src=x onerror=alert(1)>"
long = pytest.mark.long


def layer(body):
    start = "import asyncio, os, re, time\nTOPICS, OFF_TOPIC = ('flight',), 'No.'\n"
    return f"{start}async def topic_guard(request, call_next):\n    {body}\n    yield\n"


def copy_of(small, folder):
    return shutil.copytree(small, folder, ignore=shutil.ignore_patterns("www"))


def test_fail_debug_fix_chat_hand_in_and_go_on(small, address, visit, tmp_path):
    tab, course = visit(address), copy_of(small, tmp_path / "course")
    tab.open(THREE.slug)
    tab.check()
    in_a_terminal = squeezed(callnext(course, "check", "3").stdout)
    lines = tab.status.locator(".line").all_text_contents()
    assert len(lines) > 3 and all(squeezed(each) in in_a_terminal for each in lines)
    expect(tab.page.locator(".box.active")).to_contain_text("topic_guard")
    expect(tab.page.locator(".line-running")).to_have_count(1)

    assert "line 4: nameless" in tab.check(layer("nameless"))
    expect(tab.page.locator(".line-failed")).to_have_text("    nameless")
    assert "checks pass." in tab.check(SOLUTION) and "✗" not in tab.status.text_content()
    tab.say(f"My flight {TAG}")
    expect(tab.output).to_contain_text(f"My flight {TAG}")

    tab.press("My work")
    zipped = tab.download("Download my answers", tmp_path / "Ana.zip")
    (course / FILE).write_text(SOLUTION)
    callnext(course, "submit")
    assert zipped.read_bytes() == (course / "submission.zip").read_bytes()
    (course / "work/progress.json").write_text(tab.stored("work/progress.json"))
    assert [each.slug for each in Workspace(Course(course)).finished()] == [THREE.slug]

    tab.press("Close")
    tab.open(FIVE.slug)
    assert "✗" in tab.check()
    assert tab.fetched.count("assets/worker.js") == 1
    assert not {f"assets/packages/{each}.zip" for each in ("pydantic", "yaml")} & {*tab.fetched}
    tab.page.go_back()
    expect(tab.page.locator(".dots [data-step=exercise]")).to_have_class("done")


@long
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while True: pass", f"{still_running(4)}\nline 4: while True: pass"),
        ("await asyncio.Event().wait()", still_running(4)),
        ("time.sleep(600)", still_running(4)),
        ("re.match('(a+)+$', 'a' * 60 + 'b')", still_running(4)),
        ("sum(range(10**12))", OVERRAN),
        ("while True: print('x' * 50)", FLOOD),
        ("hog = [bytearray(10**8) for _ in range(99)]", "Your code used too much memory."),
        ("input()", ASKED),
        ("os._exit(1)", ENDED),
        ("(again := lambda: again())()", "Does a function call itself with no end?"),
        (f"raise ValueError('{TAG}')", TAG),
    ],
)
def test_bad_code_is_ended_and_kept_and_the_next_check_works(address, visit, body, message):
    tab = visit(address)
    tab.open(THREE.slug)
    assert message in tab.check(layer(body))
    assert tab.stored(FILE) == layer(body)
    assert "All " in tab.check(SOLUTION)


@long
def test_work_survives_a_reload_a_second_tab_a_reset_and_a_new_build(small, visit, tmp_path):
    build(course := copy_of(small, tmp_path / "course"), tmp_path)
    with served(tmp_path) as address:
        first = visit(address)
        first.open(THREE.slug)
        first.write("def f():")
        first.page.keyboard.type("\nmine = 1")
        assert first.stored(FILE) == "def f():\n    mine = 1"
        first.page.reload()
        second = visit(address, first.page.context)
        second.open(THREE.slug)
        second.editor.press("ControlOrMeta+End")
        second.page.keyboard.type("23")
        expect(first.editor).to_contain_text("mine = 123")

        first.press("Reset")
        expect(second.editor).to_contain_text("topic_guard")
        first.editor.press("ControlOrMeta+z")
        expect(first.editor).to_contain_text("mine = 123")
        first.press("Reset")
        with (course / "lessons" / THREE.slug / "README.md").open("a") as page:
            page.write("\nA new sentence.\n")
        build(course, tmp_path)
        first.open(FIVE.slug)
        first.open(THREE.slug)
        expect(first.page.get_by_text("A new sentence.")).to_be_attached()
        first.press("My work")
        first.page.get_by_text(f"{FILE}.1.bak").click()
        first.press("Restore this version")
        expect(second.editor).to_contain_text("mine = 123")


@long
@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("Storage.prototype.setItem = () => { throw new Error('full') }", "is not saving"),
        ("Object.defineProperty(window, 'localStorage', {get() { throw 1 }})", "is not saving"),
        ("localStorage.setItem('callnext/format', '2')", "A newer version"),
    ],
)
def test_it_says_when_it_cannot_save_and_still_hands_in(address, visit, tmp_path, script, words):
    tab = visit(address)
    tab.page.add_init_script(script)
    tab.open(THREE.slug)
    assert "All " in tab.check(SOLUTION)
    expect(tab.page.get_by_role("alert")).to_contain_text(words)
    tab.press("My work")
    zipped = tab.download("Download my answers", tmp_path / "mine.zip")
    assert ZipFile(zipped).read(FILE).decode() == SOLUTION


@long
def test_a_zip_is_graded_and_loads_back_without_overwriting(small, address, visit, tmp_path):
    home, lab = visit(address), visit(address)
    home.open(THREE.slug)
    home.check(SOLUTION)
    home.press("My work")
    zipped = home.download("Download my answers", tmp_path / "class/Ana Li.zip")
    graded = callnext(small, "grade", zipped.parent, "--out", tmp_path / "grades")
    assert graded.returncode == 0 and "Ana Li" in (tmp_path / "grades/grades.csv").read_text()

    ZipFile(home.download("Download the course", tmp_path / "all.zip")).extractall(tmp_path)
    assert callnext(tmp_path / "callnext", "check", "3").returncode == 0

    lab.open(THREE.slug)
    lab.write("mine = 1")
    lab.press("My work")
    chooser, news = lab.page.locator("#work input"), lab.page.locator(".news")
    chooser.set_input_files({"name": f"{TAG}.zip", "mimeType": "", "buffer": b"no zip"})
    expect(news).to_have_text(f"{TAG}.zip is damaged, or is not a zip.")
    for choice, loaded, kept in [
        ("Keep mine", "0 answers", "mine = 1"),
        ("Replace them", "1 answer", SOLUTION),
    ]:
        chooser.set_input_files(zipped)
        lab.press(choice)
        expect(news).to_have_text(f"Loaded {loaded}.")
        assert lab.stored(FILE) == kept
    assert lab.stored(f"{FILE}.1.bak") == "mine = 1"
    assert json.loads(lab.stored("work/progress.json"))["lessons"][THREE.slug]["passed"]


@long
def test_reordering_and_cutting_run_the_real_code_again(address, visit):
    tab = visit(address)
    page, names = tab.page, tab.page.locator(".box.is-layer > .head b")
    tab.open(FIVE.slug)
    tab.write(FIVE.read("solution.py"))
    tab.say("What is the weather in Seattle?")
    page.get_by_role("tab", name="Step through").click()
    first, second, *rest = names.all_text_contents()
    grip = page.get_by_role("button", name=f"Move {first},")
    grip.press("ArrowDown")
    expect(names).to_have_text([second, first, *rest])
    expect(grip).to_be_focused()
    grip.drag_to(names.first)
    expect(names).to_have_text([first, second, *rest])

    cuts = page.locator(".letter[aria-pressed=true]")
    tab.press("One chunk")
    expect(cuts).to_have_count(0)
    page.locator(".letter").nth(1).focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(cuts).to_have_count(1)
    expect(page.locator(".box.is-model")).to_contain_text('Text("It")')


@long
def test_stop_ends_a_run_and_the_conversation_goes_on(address, visit):
    tab = visit(address)
    tab.open(THREE.slug)
    tab.write(layer("time.sleep(3 * ('slow' in request.text))"))
    tab.wait()
    tab.page.get_by_label("Your message").fill("slow")
    tab.press("Send")
    tab.press("Stop")
    expect(tab.status).to_have_text("Stopped.")
    tab.write(SOLUTION)
    tab.say("Do my homework")
    expect(tab.output).to_contain_text("call_next was not called")


@long
def test_it_says_when_python_cannot_be_fetched_and_tries_again(address, visit):
    tab = visit(address)
    tab.page.context.route("**/engine.zip*", lambda route: route.abort())
    tab.open(THREE.slug)
    tab.press("Check")
    expect(tab.status).to_contain_text("Python could not start")
    tab.page.context.unroute_all()
    tab.faults.clear()
    assert "All " in tab.check(SOLUTION)
