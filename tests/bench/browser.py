"""The site in Chromium: how soon a lesson can be checked, what that fetches, and a warm check."""

import gzip
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from commands import ROOT, fill, lay_out
from timing import duration, median_process, row

sys.path.append(str(ROOT / "tests/site"))
from visitor import UNDER, Visitor, build, chromium, served

from callnext_tutor.site.toolchain import node_modules

ROUNDS = 5
LESSON = "03_termination"
BARE = {
    "index.html": '<script>new Worker("bare.js", {type: "module"}).onmessage = '
    "() => window.readyAt = performance.now()</script>",
    "bare.js": 'import {loadPyodide} from "./pyodide.mjs"; await loadPyodide(); postMessage(1)',
}
WHEN_READY = """new MutationObserver(() => {
    if (document.querySelector("[data-python=ready]")) window.readyAt ??= performance.now();
}).observe(document, {subtree: true, attributeFilter: ["data-python"]})"""
TIMED_CHECK = """() => new Promise((done) => {
    const [status, start] = [document.getElementById("status"), performance.now()];
    document.querySelector(".bar [data-do=check]").click();
    new MutationObserver(() => done(performance.now() - start)).observe(status, {childList: true});
})"""


def cold(browser, address, page):
    """Seconds from asking for the page until Python is ready, in a new profile."""
    tab = Visitor(browser.new_context(), address)
    tab.page.add_init_script(WHEN_READY)
    tab.page.goto(address + page)
    return tab.page.wait_for_function("window.readyAt", timeout=120_000).json_value() / 1000, tab


def starts(browser, address, site):
    bare, ours, text, first = [], [], [], []
    for _ in range(ROUNDS):  # in turn, so that a busy machine slows both alike
        seconds, tab = cold(browser, address, "bare/index.html")
        bare.append(seconds)
        tab.page.context.close()
        seconds, tab = cold(browser, address, f"lessons/{LESSON}/index.html#exercise")
        ours.append(seconds)
        paint = "performance.getEntriesByName('first-contentful-paint')[0].startTime"
        text.append(tab.page.evaluate(paint) / 1000)
        first.append(tab.page.evaluate(TIMED_CHECK) / 1000)
        tab.page.context.close()
    bare, ours, text, first = map(statistics.median, (bare, ours, text, first))
    files = {name.partition("#")[0] for name in tab.fetched}
    size = sum(len(gzip.compress((site / name).read_bytes(), 6)) for name in files) / 1e6
    row("Bare Pyodide starts", duration(bare))
    row("Lesson 03 can be read", duration(text), "before Python", text < ours)
    row("It can be checked", duration(ours), f"{ours / bare:.2f}× (1.5×)", ours <= 1.5 * bare)
    row("Its first check", duration(first))
    row("Fetched by then, with gzip", f"{size:.1f} MB", "9 MB", size <= 9)


def checks(browser, address, course):
    fill(course, "solution.py")
    tab, here, there, moves = Visitor(browser.new_context(), address), [], [], []
    for lesson in (each for each in course.lessons if not each.about.sockets):
        start = time.perf_counter()
        tab.open(lesson.slug)
        moves.append(time.perf_counter() - start)
        tab.check(lesson.read("solution.py"))
        here.append(statistics.median(tab.page.evaluate(TIMED_CHECK) / 1000 for _ in range(3)))
        there.append(median_process(["make", "check", f"L={lesson.number}"], 1, cwd=course.root))
    here, there, workers = (
        *map(statistics.median, (here, there)),
        tab.fetched.count("assets/worker.js"),
    )
    row("Moving to the next lesson", duration(statistics.median(moves)))
    row("Starts of Python, over all lessons", str(workers), "1", workers == 1)
    row("make check, the median lesson", duration(there))
    row(
        "A warm check, the median lesson",
        duration(here),
        f"{there / here:.1f}× (4×)",
        there >= 4 * here,
    )


def main(folder):
    build(ROOT, folder)
    bare = shutil.copytree(node_modules(ROOT) / "pyodide", folder / UNDER / "bare")
    for name, text in BARE.items():
        (bare / name).write_text(text)
    (folder / "course").mkdir()
    print("The site, in Chromium, from loopback")
    with served(folder) as address, chromium() as browser:
        starts(browser, address, folder / UNDER)
        checks(browser, address, lay_out(folder / "course"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
