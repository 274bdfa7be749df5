"""Terminal colours as HTML. Code and output share them, so the site looks like the tutor."""

from markupsafe import Markup, escape
from rich.syntax import Syntax
from rich.text import Text

from callnext._escapes import inert

from ..terminal.screen import console

COLOURS = ("", "red", "green", "yellow", "blue", "magenta", "cyan", "")


def coloured(text: Text) -> Markup:
    html = []
    for words, style, _ in text.render(console):
        names = []
        if style and style.color and style.color.number is not None:
            names.append(COLOURS[style.color.number % 8])
        names += [name for name in ("bold", "dim") if getattr(style, name, None)]
        classes = " ".join(filter(None, names))
        span = Markup('<span class="{}">{}</span>').format(classes, words)
        html.append(span if classes else escape(words))
    return Markup().join(html)


def listing(source: str, language: str = "python") -> Markup:
    """Code in chunks, one for each top-level definition, so that a slide can end between them."""
    text = Syntax("", language or "text", theme="ansi_light").highlight(inert(source).strip("\n"))
    chunks: list[list[str]] = []
    after_a_gap = True
    for line in text.split():
        if not chunks or (after_a_gap and line.plain[:1].strip()):
            chunks.append([])
        after_a_gap = not line.plain.strip()
        chunks[-1].append(f'<span class="line{" gap" * after_a_gap}">{coloured(line)}\n</span>')
    body = "".join(f'<span class="chunk">{"".join(chunk)}</span>' for chunk in chunks)
    return Markup(f'<div class="listing highlight"><pre><code>{body}</code></pre></div>')
