"""Where a student's code runs. Each kind of sandbox gives the launcher that a Process takes."""

import itertools
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import callnext

from ..course.errors import TutorError

# Given the one folder that the code may read, the words to put before its command.
Sandbox = Callable[[Path], list[str]]

MEMORY = 1_000_000_000
DISK = 20_000_000
TASKS = 64  # processes and threads together
TUTOR = Path(__file__).parents[1]
PACKAGES = (Path(callnext.__file__).parent, TUTOR)
SYSTEM = ("/usr/bin", "/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache")
# It goes first, since even bubblewrap's own environment can be read from inside.
CLEAN = ["env", "-i", "PATH=/usr/bin:/bin", "HOME=/tmp", "MALLOC_ARENA_MAX=1"]
LIMITS = ["prlimit", f"--as={MEMORY}", f"--fsize={DISK}", f"--nproc={TASKS}", "--core=0"]
LIMITS += ["--nofile=256", "choom", "-n", "1000", "--"]  # the first to go if memory runs out
spare_users = itertools.cycle(range(61_184, 65_520))  # numbers that no account has

ADVICE = {
    "linux": "Install bubblewrap 0.8 or newer (sudo apt install bubblewrap), and allow user "
    "namespaces if your system or container forbids them.",
    "win32": "On Windows, grade inside WSL 2, with bubblewrap installed there.",
    "darwin": "On macOS, grade inside a Linux container that has no network.",
}


def no_sandbox(folder: Path) -> list[str]:
    return []


def bubblewrap(folder: Path) -> list[str]:
    """No network and no other process; Python, our packages and `folder`, all read-only."""
    words = [*CLEAN, shutil.which("bwrap") or "bwrap", "--die-with-parent", "--new-session"]
    words += ["--unshare-net", "--unshare-pid", "--unshare-ipc", "--unshare-uts"]
    words += ["--proc", "/proc", "--dev", "/dev", "--chdir", "/tmp"]
    words += ["--perms", "1777", "--size", str(DISK), "--tmpfs", "/tmp"]
    shown = {*map(Path, SYSTEM), *python_paths(), *PACKAGES, folder}
    for path in sorted(shown):
        if path.exists() and shown.isdisjoint(path.parents):
            words += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
    python = Path(sys.executable)
    if shown.isdisjoint([python, *python.parents]):  # in a venv, a link to the real one
        words += ["--dir", str(python.parent), "--symlink", str(python.resolve()), str(python)]
    for path in copies_of_the_course(shown):
        words += ["--tmpfs", str(path), "--remount-ro", str(path)]
    words += ["--remount-ro", "/dev", "--remount-ro", "/"]
    if is_root():  # the kernel does not hold root to a number of processes
        words += ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        return [*words, *give_up_root(folder), *LIMITS]
    return [*words, "--unshare-user", "--disable-userns", *LIMITS]


def another_user(folder: Path) -> list[str]:
    """For root in a container that serves one student, where bubblewrap may not start."""
    return [*CLEAN, "env", "-C", "/tmp", *give_up_root(folder), *LIMITS]


def give_up_root(folder: Path) -> list[str]:
    """Each run has a user of its own, who alone may read `folder`."""
    user = next(spare_users)
    for path in (folder, *folder.rglob("*")):
        shutil.chown(path, group=user)
        path.chmod(0o750)
    return ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups", "--no-new-privs"]


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def python_paths() -> list[Path]:
    """Parts of the prefixes only: a prefix can be a home folder, or the course's."""
    prefixes = {sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix)}
    paths = [Path(each, part) for each in prefixes for part in ("lib", "lib64", "pyvenv.cfg")]
    if site.ENABLE_USER_SITE:
        paths.append(Path(site.getuserbase(), "lib"))
    return [*paths, Path(sys.executable).resolve()]


def copies_of_the_course(shown: set[Path]) -> set[Path]:
    """An installed wheel carries the lessons, solutions and all."""
    installed = "python*/*-packages/callnext_tutor/bundled"
    found = {copy for path in shown for copy in path.glob(installed)}
    return found | set(TUTOR.glob("bundled"))


def trouble_with(sandbox: Sandbox, folder: Path) -> str:
    """Why Python does not start in this sandbox, or ""."""
    if sys.platform != "linux":
        return f"Bubblewrap does not run on this system ({sys.platform})."
    if sandbox is bubblewrap and not shutil.which("bwrap"):
        return "Bubblewrap is not installed."
    command = [*sandbox(folder), sys.executable, "-P", "-c", "import callnext_tutor"]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return (done.stderr.strip() or "It failed.").splitlines()[-1] if done.returncode else ""


def working(*sandboxes: Sandbox) -> Sandbox:
    """The first of these that works here."""
    for sandbox in sandboxes:
        with TemporaryDirectory() as folder:
            if not (trouble := trouble_with(sandbox, Path(folder))):
                return sandbox
    raise TutorError(
        f"Nothing was graded, because there is no sandbox for the students' code.\n{trouble}\n"
        f"{ADVICE.get(sys.platform, ADVICE['linux'])} See docs/grading.md.\n"
        "With --no-sandbox, their code can do whatever you can do on this machine."
    )
