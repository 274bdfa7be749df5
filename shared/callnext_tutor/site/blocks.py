"""Cut a Markdown page into blocks of HTML, from which its web page and its slides are made."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup

from ..course.lessons import Course, Lesson
from ..course.pages import INCLUDE, parts
from ..running import demo_output
from .colours import listing
from .picture import Part, read_output

# The dialect that a git host and the terminal use, except that HTML in a page is only text.
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
BACKTICKS = MarkdownIt("zero").enable("backticks")


@dataclass(frozen=True)
class Block:
    kind: Literal["heading", "paragraph", "code", "output", "other"]
    html: Markup = field(default_factory=Markup)
    level: int = 0  # of a heading
    parts: tuple[Part, ...] = ()  # of output

    @property
    def name(self) -> str:
        """The heading "The gotcha: a missing return" is named "The gotcha"."""
        return str(self.html).partition(":")[0]


def read_blocks(
    page: str, course: Course, lesson: Lesson | None, address_of: Callable[[str], str | None]
) -> list[Block]:
    """Output that the page includes is run again, for its colours."""

    def mark(found: re.Match[str]) -> str:
        return f"```output {found[2]}\n```" if found[1] == "output" else found[0]

    page = re.sub(r"(-->|^```\w*)[ \t]+$", r"\1", page, flags=re.M)
    page = re.sub(r"^<!--.*-->\n", "", INCLUDE.sub(mark, page), flags=re.M)
    tokens = MARKDOWN.parse(page)
    for token in tokens:
        relink(token.children or [], address_of)
    blocks = []
    for node in SyntaxTreeNode(tokens).children:
        if node.type == "fence":
            language, *marker = node.info.split() or [""]
            if language == "output":
                output = demo_output(lesson or course.find(marker.pop(0)), colour=True)
                wanted = parts(output, marker)
                blocks.append(Block("output", parts=tuple(read_output(wanted))))
            else:
                blocks.append(Block("code", listing(node.content, language)))
        elif node.type == "heading":
            blocks.append(Block("heading", rendered(node.children[0]), int(node.tag[1])))
        else:
            blocks.append(Block("paragraph" if node.tag == "p" else "other", rendered(node)))
    return blocks


def relink(tokens: list[Token], address_of: Callable[[str], str | None]) -> None:
    for token in tokens:
        if token.type == "link_open":
            address = address_of(str(token.attrs.pop("href")))
            token.attrs |= {"href": address} if address else {}
        elif token.type == "image":
            address = address_of(str(token.attrs["src"]))
            if address and "//" not in address:
                token.attrs["src"] = address
            else:  # nothing is loaded from another host, so its description stands in
                token.type = "text"


def rendered(node: SyntaxTreeNode) -> Markup:
    return Markup(MARKDOWN.renderer.render(node.to_tokens(), MARKDOWN.options, {}).strip())


def words(text: str) -> Markup:
    """Plain text from lesson.toml, where only backticks mean anything."""
    return Markup(BACKTICKS.renderInline(text.strip()))


def sections(blocks: list[Block]) -> list[tuple[Block, list[Block]]]:
    """Each heading with the blocks under it. What comes before any heading gets an empty one."""
    found: list[tuple[Block, list[Block]]] = [(Block("heading"), [])]
    for block in blocks:
        if block.kind == "heading":
            found.append((block, []))
        else:
            found[-1][1].append(block)
    return found
