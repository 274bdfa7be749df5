"""Build a site with the real command, serve it under a path, and use it as a learner does."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread

from playwright.sync_api import expect, sync_playwright

from callnext_tutor.site.serving import server

QUIET = "--disable-background-networking --disable-component-update --disable-sync --no-first-run"
UNDER = "a class/course"
PASTE = """(editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
}"""
FOLLOW = """(href) => {
    const link = Object.assign(document.createElement("a"), {href});
    document.body.append(link);
    link.click();
    link.remove();
}"""
expect.set_options(timeout=60_000)


def callnext(folder, *arguments):
    command = [sys.executable, "-m", "callnext_tutor", *map(str, arguments)]
    env = os.environ | {"CALLNEXT_COURSE": str(folder), "COLUMNS": "500"}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def build(course, www):
    done = callnext(course, "site", "--out", www / UNDER)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def served(www):
    with server(www, 0) as serving:
        Thread(target=serving.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{serving.server_port}/{UNDER.replace(' ', '%20')}/"
        serving.shutdown()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=QUIET.split())


class Visitor:
    """One tab. An error in a script, or a request to another host, is kept in `faults`."""

    def __init__(self, context, address):
        self.page, self.address, self.faults, self.fetched = context.new_page(), address, [], []
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("dialog", lambda dialog: self.faults.append(dialog.accept() or dialog.type))
        context.on("request", self.note)
        self.status = self.page.get_by_role("status")
        self.editor = self.page.get_by_role("textbox", name="Your code")
        self.output = self.page.locator("#output")

    def note(self, request):
        self.fetched.append(request.url.removeprefix(self.address).partition("?")[0])
        if not request.url.startswith((self.address, "blob:", "data:")):
            self.faults.append(request.url)

    def open(self, slug, step="exercise"):
        """By a link, so that Python lives on."""
        target = f"{self.address}lessons/{slug}/index.html#{step}"
        if self.page.url.startswith(self.address):
            self.page.evaluate(FOLLOW, target)
        else:
            self.page.goto(target)
        self.page.wait_for_selector(f".menu [data-lesson='{slug}'][aria-current]", state="attached")
        self.page.wait_for_selector(".whole" if step == "all" else f".here[id={step}]")

    def wait(self):
        """Until Python has nothing left to do. One job may lead to another."""
        self.page.wait_for_function(
            "document.querySelector('.bench').dataset.python === 'ready'", timeout=120_000
        )

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def write(self, code):
        self.editor.press("ControlOrMeta+a")
        self.editor.evaluate(PASTE, code)

    def check(self, code=None):
        if code is not None:
            self.write(code)
        self.press("Check")
        self.wait()
        return self.status.text_content()

    def say(self, prompt):
        self.page.get_by_label("Your message").fill(prompt)
        self.page.keyboard.press("Enter")
        self.wait()

    def stored(self, path):
        return self.page.evaluate("key => localStorage.getItem(key)", f"callnext/{path}")

    def download(self, name, path):
        with self.page.expect_download(timeout=60_000) as download:
            self.press(name)
        download.value.save_as(path)
        return path


def squeezed(text):
    return re.sub(r"\s", "", text)
