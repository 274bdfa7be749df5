"""Where each of the course's files is on the site. A link to a file is what brings it there."""

import posixpath
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urlsplit

COPIED = (".gif", ".jpeg", ".jpg", ".pdf", ".png", ".svg", ".webp", ".zip")  # others become pages


class Links:
    """Files are named by their path in the course, such as `docs/hooks.md`."""

    def __init__(self, root: Path, pages: list[str]) -> None:
        self.root = root
        self.wanted = list(pages)
        self.broken: list[str] = []

    def address(self, page: str, link: str) -> str | None:
        """What a link on this page becomes, or None if it leads to nothing that may be shown."""
        url = urlsplit(link)
        if url.scheme or url.netloc or not url.path:
            return link
        here = posixpath.dirname(self.page_of(page))
        name = posixpath.normpath(posixpath.join("/", here, unquote(url.path))).strip("/")
        if self.file(readme := posixpath.join(name, "README.md")).is_file():
            name = readme
        if is_private(name) or not (name in self.wanted or self.file(name).exists()):
            self.broken.append(f"{page}: {link}")
            return None
        if name not in self.wanted:
            self.wanted.append(name)
        target = name if is_copied(name) else f"{self.page_of(name)}.html"
        anchor = f"#{url.fragment}" if name.endswith(".md") and url.fragment else ""
        return quote(posixpath.relpath(f"/{target}", f"/{here}")) + anchor

    def file(self, name: str) -> Path:
        if name.startswith("shared/") and not (self.root / "shared").exists():
            # A course that `init` laid out has the runtime only as an installed package.
            return Path(__file__).parents[2] / name.removeprefix("shared/")
        return self.root / name

    def page_of(self, name: str) -> str:
        """The path of a file's page on the site, with no extension."""
        if name == "README.md":
            return "overview"  # the home page is the site's own
        if self.file(name).is_dir():
            return f"{name}/index"
        path = PurePosixPath(name.removesuffix(".md"))
        return str(path.with_name("index") if path.name == "README" else path)


def is_private(name: str) -> bool:
    """Keys, a learner's answers and a class's grades stay off the site, whatever links to them."""
    steps = name.lower().split("/")
    hidden = any(step.startswith((".", "__pycache__")) for step in steps)
    return hidden or steps[0] in ("work", "grades")


def is_copied(name: str) -> bool:
    return name.lower().endswith(COPIED)
