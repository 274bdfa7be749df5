"""Make every file of the site from the course's own files. Each kind of page is one method."""

import json
import posixpath
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from callnext.files import read_text

from ..course import prompts
from ..course.errors import TutorError
from ..course.lessons import Course, Lesson
from ..course.pages import INCLUDE, all_pages, shown_parts
from ..course.workspace import Workspace
from ..output.blocks import Block
from ..output.wire import encode
from . import search, view
from .assets import assets, download
from .desk import DOWNLOAD
from .links import Links, is_copied, is_private
from .markdown import Writer, listing
from .reference import reference
from .saved import Saved
from .slides import fix_of, run_of, slides_of
from .stamp import STAMP, stamp
from .workbench import bench_data, kind_of, stops_of

REFERENCE = "docs/reference.md"
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    listing=listing,
    kind=kind_of,
    words=lambda text, *more: Markup(view.words(text.strip(), *more)),
    drawn=lambda *given: Markup(view.drawn(*given)),
)
TEMPLATES.globals.update(prompts=prompts, DOWNLOAD=DOWNLOAD)


def build(course: Course) -> tuple[dict[str, bytes], list[str]]:
    """The site's files by their paths, and the links that had to be left as plain text."""
    files = assets(course)
    site = Site(course)
    pages, searched = {"index.html": site.home()}, {}
    for name in site.links.wanted:  # it grows as links are found
        address = site.address(name)
        if is_copied(name):
            files[name] = site.links.file(name).read_bytes()
        elif lesson := site.lessons.get(name):
            pages[address] = searched[address] = site.lesson(name, lesson)
            deck = f"lessons/{lesson.slug}/slides.html"
            pages[deck] = site.slides(name, lesson, deck)
        elif name.endswith(".md"):
            pages[address] = searched[address] = site.manual(name)
        else:
            pages[address] = site.source(name)
    files |= {address: page.encode() for address, page in pages.items()}
    files["assets/search.js"] = search.index(searched)
    return files | {DOWNLOAD: download(course), STAMP: site.stamp.encode()}, site.links.broken


class Site:
    def __init__(self, course: Course) -> None:
        self.course, self.saved, self.stamp = course, Saved(course), stamp(course)
        self.lessons = {f"lessons/{each.slug}/README.md": each for each in course.lessons}
        listed = [path.relative_to(course.root).as_posix() for path in all_pages(course)]
        self.texts = {
            name: text_of(course.root / name) for name in listed if name not in self.lessons
        }
        self.texts[REFERENCE] = reference()
        self.links = Links(course.root, [*self.lessons, *self.texts])
        # In the order in which the README names them.
        readme = self.texts["README.md"].rpartition("\n## ")[2]
        order = sorted(self.texts, key=lambda n: (n != "README.md", readme.find(n) % len(readme)))
        self.menu = {self.address(name): title_of(name, self.texts[name]) for name in order}
        self.parts = [(k, list(v)) for k, v in groupby(course.lessons, lambda e: e.about.part)]

    def address(self, name: str) -> str:
        return f"{self.links.page_of(name)}.html"

    def page(self, template: str, address: str, **values: Any) -> str:
        return TEMPLATES.get_template(template).render(
            root=posixpath.relpath("/", f"/{posixpath.dirname(address)}") + "/",
            address=address,
            stamp=self.stamp,
            parts=self.parts,
            menu=self.menu,
            **values,
        )

    def writer(self, name: str, lesson: Lesson | None = None) -> Writer:
        def output_of(marker: list[str]) -> list[Block] | None:
            demo = self.saved.demos.get(lesson or self.course.find(marker.pop(0)))
            return demo and shown_parts(demo, marker)

        return Writer(partial(self.links.address, name), output_of, lesson)

    def home(self) -> str:
        game = next((each for each in self.course.lessons if each.about.game), None)
        return self.page(
            "home.html",
            "index.html",
            first=next(each for each in self.course.lessons if not each.about.optional),
            lessons=self.course.lessons,
            idea=json.loads(encode(self.saved.idea())),
            game=game,
            greeting=game and self.saved.greeting(game),
        )

    def lesson(self, name: str, lesson: Lesson) -> str:
        stops, writer = stops_of(lesson), self.writer(name, lesson)
        writer.anchors |= {"all", *(each.name for each in stops)}
        return self.page(
            "lesson.html",
            self.address(name),
            lesson=lesson,
            following=Workspace(self.course).after(lesson),
            stops=stops,
            html=writer.html,
            data=bench_data(self.course, lesson),
            saved_text=[
                m[4] for m in INCLUDE.finditer(lesson.read("README.md")) if m[1] == "output"
            ],
        )

    def slides(self, name: str, lesson: Lesson, address: str) -> str:
        return self.page(
            "slides.html",
            address,
            lesson=lesson,
            following=Workspace(self.course).after(lesson),
            slides=slides_of(lesson),
            after=stops_of(lesson)[-1],
            html=self.writer(name, lesson).html,
            fix_of=partial(fix_of, lesson),
            run_of=partial(run_of, self.course, lesson),
        )

    def manual(self, name: str) -> str:
        text = self.texts.get(name) or text_of(self.links.file(name))
        body = self.writer(name).html(text)
        return self.page("manual.html", self.address(name), title=title_of(name, text), body=body)

    def source(self, name: str) -> str:
        """A file that a page links to, or the list of what a folder holds."""
        path = self.links.file(name)
        if path.is_dir():
            inside = sorted(each.name for each in path.iterdir() if not is_private(f"/{each.name}"))
            item = Markup('<li><a href="{}">{}</a></li>')
            items = Markup().join(
                item.format(self.links.address(name, quote(n)), n) for n in inside
            )
            body = Markup("<ul>{}</ul>").format(items)
        else:
            body = listing(text_of(path), path.suffix[1:])
        body = Markup("<h1>{}</h1>").format(name) + body
        return self.page("manual.html", self.address(name), title=name, body=body)


def title_of(name: str, text: str) -> str:
    return "Overview" if name == "README.md" else text.partition("\n")[0].lstrip("# ")


def text_of(path: Path) -> str:
    try:
        return read_text(path)
    except ValueError as error:
        raise TutorError(f"{path} cannot be shown on the site: {error}") from None
