"""Fill the templates: a page as Markdown for zensical, and a deck as HTML for reveal.js."""

import re
from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..course.lessons import Lesson
from ..helping import LETTERS
from .blocks import Block, sections, words
from .colours import coloured, listing
from .deck import slides

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(coloured=coloured, listing=listing, words=words)
TEMPLATES.globals.update(LETTERS=LETTERS)


def web_page(
    blocks: list[Block], lesson: Lesson | None, address_of: Callable[[str], str | None]
) -> str:
    """Only the headings are left to zensical, which makes its contents and search from them."""
    lines = []
    for heading, body in sections(blocks):
        if heading.level:
            plain = re.sub(r"[\\`*_\[\]#{}]", lambda found: f"&#{ord(found[0])};", heading.html)
            lines.append(f"{'#' * heading.level} {plain}")
        html = TEMPLATES.get_template("section.html").render(
            heading=heading, blocks=body, lesson=lesson, address_of=address_of
        )
        lines.append(html.strip().replace("\n", "&#10;"))  # on one line, it is left as it is
    return "\n\n".join(lines)


def deck(blocks: list[Block], lesson: Lesson) -> str:
    return TEMPLATES.get_template("deck.html").render(lesson=lesson, slides=slides(blocks))
