"""Have zensical put the pages in its theme, with a menu, search and dark mode."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from ..course.errors import TutorError


def themed(pages: dict[str, str], menu: dict[str, list[str]]) -> dict[str, bytes]:
    """zensical empties the folder that it builds into, so it gets a temporary one."""
    nav = [{"Home": "index.md"}, *({title: names} for title, names in menu.items() if names)]
    settings = (Path(__file__).parent / "zensical.yml").read_text(encoding="utf-8")
    with TemporaryDirectory(prefix="callnext-site-") as scratch:
        sources = {f"docs/{name}": page for name, page in pages.items()}
        sources["mkdocs.yml"] = settings + yaml.safe_dump({"nav": nav})
        for name, text in sources.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_text(text, encoding="utf-8")
        command = [sys.executable, "-P", "-m", "zensical", "build"]
        done = subprocess.run(command, cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            said = (done.stdout + done.stderr).decode(errors="replace")
            raise TutorError(f"{said}\nzensical could not build the site.")
        site = Path(scratch, "site")
        built = [path for path in site.rglob("*") if path.is_file()]
        files = {path.relative_to(site).as_posix(): path.read_bytes() for path in built}
    del files["404.html"]  # its links work only at the root of a host
    return files | {"assets/no-iframe-worker.js": search_from_a_disk(files)}


def search_from_a_disk(files: dict[str, bytes]) -> bytes:
    """Search runs in a worker. A browser will start one from a string, but not from a file://."""
    (worker,) = (content for name, content in files.items() if "/workers/search." in name)
    return f"""if (location.protocol === "file:") {{
  const search = URL.createObjectURL(new Blob([{json.dumps(worker.decode())}]));
  window.Worker = class extends Worker {{ constructor() {{ super(search); }} }};
}}
""".encode()
