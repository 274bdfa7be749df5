"""Make every file of the site from the course's own files."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import metadata
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup, escape

from callnext.files import read_text

from ..course.errors import TutorError
from ..course.lessons import Course
from ..course.pages import all_pages
from ..running import demo_output
from .blocks import Block, read_blocks
from .colours import listing
from .links import Links, is_copied, is_private
from .render import deck, web_page
from .theme import themed

REVEAL = ("LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js")
UNSEARCHED = "---\nsearch:\n  exclude: true\n---\n"


def build(course: Course) -> tuple[dict[str, bytes], list[str]]:
    """The site's files by their paths, and the links that had to be left as plain text."""
    with ThreadPoolExecutor(4) as pool:  # each demo runs once, and its output is remembered
        list(pool.map(partial(demo_output, colour=True), course.lessons))
    listed = [path.relative_to(course.root).as_posix() for path in all_pages(course)]
    lessons = {f"lessons/{lesson.slug}/README.md": lesson for lesson in course.lessons}
    links, pages, files = Links(course.root, listed), {}, assets()
    for name in links.wanted:  # it grows as links are found
        page, lesson = f"{links.page_of(name)}.md", lessons.get(name)
        address_of = partial(links.address, name)
        if is_copied(name):
            files[name] = links.file(name).read_bytes()
        elif name.endswith(".md"):
            blocks = read_blocks(text_of(links.file(name)), course, lesson, address_of)
            pages[page] = web_page(blocks, lesson, address_of)
            if lesson:
                files[f"lessons/{lesson.slug}/slides.html"] = deck(blocks, lesson).encode()
        else:
            pages[page] = UNSEARCHED + web_page(source(name, links), None, address_of)
    menu = {
        "Lessons": [f"{links.page_of(name)}.md" for name in lessons],
        "Manual": [f"{links.page_of(name)}.md" for name in listed if name.startswith("docs/")],
    }
    return themed(pages, menu) | files, links.broken


def source(name: str, links: Links) -> list[Block]:
    """A file that a page links to, or the list of what a folder holds."""
    path = links.file(name)
    if path.is_dir():
        inside = sorted(each.name for each in path.iterdir() if not is_private(f"/{each.name}"))
        item = Markup('<li><a href="{}">{}</a></li>')
        items = Markup().join(item.format(links.address(name, quote(n)), n) for n in inside)
        body = Block("other", Markup("<ul>{}</ul>").format(items))
    else:
        body = Block("code", listing(text_of(path), path.suffix[1:]))
    return [Block("heading", escape(name), level=1), body]


def text_of(path: Path) -> str:
    try:
        return read_text(path)
    except ValueError as error:
        raise TutorError(f"{path} cannot be shown on the site: {error}") from None


def assets() -> dict[str, bytes]:
    ours = (Path(__file__).parent / "assets").iterdir()
    files = {f"assets/{path.name}": path.read_bytes() for path in ours}
    shipped = metadata.distribution("sphinx-revealjs").locate_file("sphinx_revealjs/_static")
    for name in REVEAL:
        files[f"assets/reveal/{Path(name).name}"] = Path(f"{shipped}/revealjs/{name}").read_bytes()
    return files
