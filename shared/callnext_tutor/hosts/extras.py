"""Install packages: an extra by the command that first needs it, and the rest by start.py.

start.py imports this before anything is installed, so its top imports need only Python itself.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ..course.bundle import project
from ..course.errors import TutorError

if TYPE_CHECKING:
    from ..course.lessons import Lesson

PIP_INSTALL = ("-P", "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
# Words that pip or uv prints, and the advice that fits them. The first match is given.
ADVICE = {
    r"no space left|not enough space|quota exceeded": "The disk is full. Free some space.",
    r"externally.managed": "This Python is the system's. Install callnext in an environment.",
    r"certificate": "The server's certificate is not trusted. Are you behind a proxy?",
    r"connection|connect error|proxyerror|timed out|dns error": "Are you online?",
    r"permission denied|access is denied": "A file is in use, or is not yours to change.",
    r"building wheel|build wheel|build dependencies|failed to build|metadata-generation": (
        "A package has no wheel for this Python on this system. See docs/setup.md."
    ),
}


def requirements(*extras: str) -> dict[str, str]:
    """These extras' requirement lines, by package name. The extra "" is what is always needed."""
    about = project()
    groups = {"": about["dependencies"], **about["optional-dependencies"]}
    lines = (line for extra, group in groups.items() if extra in extras for line in group)
    return {re.split(r"[^\w.-]", line)[0]: line for line in lines}


def missing(wanted: Mapping[str, str]) -> list[str]:
    """The names of the requirements that apply to this system and are not installed."""
    from importlib import metadata

    absent = (name for name in wanted if not any(metadata.distributions(name=name)))
    return [name for name in absent if applies(wanted[name])]


def applies(line: str) -> bool:
    from packaging.requirements import Requirement

    marker = Requirement(line).marker
    return marker is None or marker.evaluate()


def require_for(*lessons: "Lesson") -> None:
    for lesson in lessons:
        require(lesson.folder.parents[1], lesson.about.extra)


def require(root: Path, *extras: str) -> None:
    """Install these extras of pyproject.toml, pinned by the course's constraints.txt."""
    extras = tuple(filter(None, extras))
    if not extras or not missing(wanted := requirements(*extras)):
        return
    command = installer()
    if (root / "constraints.txt").exists():
        command += ["--constraint", "constraints.txt"]
    print(f"Installing the packages for: {', '.join(extras)}. This happens once.", file=sys.stderr)
    run_installer([*command, *wanted.values()], root)


def installer() -> list[str]:
    """The command that installs into this Python. An environment that uv made has no pip."""
    if find_spec("pip"):
        return [sys.executable, *PIP_INSTALL]
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--quiet", "--python", sys.executable]
    raise TutorError(
        "This needs more packages, but this Python has no pip, and uv is not on the PATH.\n"
        f'Add pip, and then try again: "{sys.executable}" -m ensurepip'
    )


def run_installer(command: list[str], folder: Path) -> None:
    """Run it quietly. If it fails, the error has its last lines and the likely cause."""
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        said = done.stdout.decode(errors="replace")
        fitting = (advice for words, advice in ADVICE.items() if re.search(words, said, re.I))
        advice = next(fitting, "The reason is above.")
        raise TutorError("\n".join([*said.splitlines()[-8:], f"Installing failed. {advice}"]))
