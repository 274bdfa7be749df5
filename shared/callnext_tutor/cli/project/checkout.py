"""What the project's own commands share: they need a checkout, and its extras."""

import os
import subprocess
import sys
from pathlib import Path

from ...course.errors import TutorError
from ...course.lessons import Course
from ...hosts import extras


def checkout() -> Path:
    root = Course.here().root
    if not (root / "tests").is_dir():
        raise TutorError("This command works on callnext itself. Run it in a clone of that.")
    extras.require(root, "dev", "frameworks", "service", "site")
    return root


def python(root: Path, *arguments: str | Path) -> int:
    """Tests and benchmarks lay out courses of their own, so they are not told of this one."""
    env = {name: value for name, value in os.environ.items() if name != "CALLNEXT_COURSE"}
    return subprocess.call([sys.executable, *arguments], cwd=root, env=env)
