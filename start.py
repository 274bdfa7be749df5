"""Set up .venv if need be, then run a callnext command: python start.py [COMMAND] [LESSON].

Old Pythons must be able to read this file, so that it can tell them that they are too old.
It runs before every command, so what only the set-up needs is imported there.
"""

import os
import sys
import zlib
from os.path import abspath, basename, dirname, exists, isfile, islink, join, lexists, realpath

WINDOWS = os.name == "nt"
ROOT = dirname(abspath(__file__))
NAMES = (".venv", ".venv-callnext")  # the second is for when the learner has the first
MARK = "ready"  # the file that says that a folder is ours

# Installed under the name of each package in shared/. It does the job of a .pth file, which
# Python skips if iCloud has hidden it, and can misread if the path is not ASCII.
POINTER = '''"""Import this package from the course folder. Written by start.py."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

spec = PathFinder.find_spec(__name__, [os.fsdecode({shared!r})])
if spec is None:
    raise ImportError("The course folder has moved. Run start.py in it once.")
sys.modules[__name__] = module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
'''


def choose_folder() -> str:  # callnext needs Python 3.11 or newer. Try: python3 start.py
    """The first name that is free or ours. We make no links, so a link is never ours."""
    for name in NAMES:
        folder = join(ROOT, name)
        is_link = realpath(folder) != join(realpath(ROOT), name)  # islink misses a junction
        if not lexists(folder) or (isfile(join(folder, MARK)) and not is_link):
            return folder
    sys.exit(f"callnext did not make {' or '.join(NAMES)}. Rename one, so that it can set up.")


VENV = choose_folder()
PYTHON = join(VENV, "Scripts", "python.exe") if WINDOWS else join(VENV, "bin", "python")
STAMP = join(VENV, MARK)


def main() -> None:
    if not is_ready():
        check_python()
        try:
            with open(join(ROOT, ".venv.lock"), "ab") as lock:
                hold(lock.fileno())
                set_up()
        except OSError as error:
            sys.exit(f"Set-up failed: {error}")
        except KeyboardInterrupt:
            sys.exit("\nSet-up was interrupted. The same command starts it again.")
    os.environ["CALLNEXT_COURSE"] = ROOT
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # set-up leaves compiling to first use
    os.environ.setdefault("CALLNEXT_VIA", "py start.py" if WINDOWS else "python3 start.py")
    command = [PYTHON, "-P", "-m", "callnext_tutor", *(sys.argv[1:] or ["start"])]
    if not WINDOWS:
        os.execv(PYTHON, command)

    import signal
    import subprocess

    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to handle
    sys.exit(subprocess.call(command))


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def fingerprint() -> bytes:
    """Changes with the pins, with the folder's place, and when python3 becomes a newer Python."""
    pins = read(join(ROOT, "pyproject.toml")) + read(join(ROOT, "constraints.txt"))
    return b"%d" % zlib.crc32(pins + os.fsencode(ROOT + basename(realpath(PYTHON))))


def is_ready() -> bool:
    try:
        if read(STAMP) != fingerprint() or not exists(PYTHON):
            return False
        # On Windows, PYTHON is a program that starts the real one, which may have been removed.
        settings = read(join(VENV, "pyvenv.cfg")).decode(errors="replace")
        home = settings.partition("home = ")[2].partition("\n")[0].strip()
        return not WINDOWS or lexists(join(home, "python.exe"))
    except FileNotFoundError:
        return False


def check_python() -> None:
    version = "{}.{}".format(*sys.version_info)
    if sys.version_info < (3, 11):
        sys.exit(
            f"callnext needs Python 3.11 or newer, and this is Python {version}.\n"
            "Install one from python.org. Then name it, for example: "
            "make start PYTHON=python3.13, or python3.13 start.py"
        )
    from importlib.util import find_spec

    if not (find_spec("venv") and find_spec("ensurepip")):
        sys.exit(
            f"This Python {version} has no working venv module.\n"
            f"On Debian or Ubuntu, run: sudo apt install python{version}-venv"
        )


def hold(lock: int) -> None:
    """Two set-ups at once would spoil each other. The system frees the lock if we are killed."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(lock, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        sys.exit("Another command is setting up. Try again when it has finished.")
    except OSError:
        pass  # some network drives have no locks


def set_up() -> None:
    """Build the environment, or mend it in place, so that what the learner added to it stays."""
    from pathlib import Path
    from tempfile import TemporaryDirectory

    sys.path.insert(0, join(ROOT, "shared"))
    from callnext_tutor.course.errors import TutorError
    from callnext_tutor.hosts.extras import PIP_INSTALL, run_installer

    print(f"Setting up {basename(VENV)}, which usually takes under a minute...", file=sys.stderr)
    os.makedirs(VENV, exist_ok=True)
    Path(STAMP).write_bytes(b"")  # ours, and not finished
    packages = make_environment()
    remove_leftovers(packages)
    # A package can be half written, built for another Python, or hold the folder's old path.
    install = [PYTHON, *PIP_INSTALL, "--force-reinstall", "--no-compile"]
    install += ["--constraint", "constraints.txt", *pinned_in(packages)]
    try:
        run_installer([PYTHON, "-I", "-m", "ensurepip", "--default-pip"], Path(ROOT))
        with TemporaryDirectory() as scratch:
            run_installer([*install, write_wheel(scratch)], Path(ROOT))
    except TutorError as error:
        sys.exit(f"{error} The same command tries again.")
    Path(STAMP).write_bytes(fingerprint())  # last, so that an unfinished set-up never counts


def make_environment() -> str:
    """The steps of `venv.create`, which can be run again. Gives the folder for packages."""
    import venv
    from pathlib import Path

    builder = venv.EnvBuilder(symlinks=not WINDOWS)
    context = builder.ensure_directories(VENV)
    builder.create_configuration(context)
    # If the environment's own Python is running us, it works, and Windows has it locked.
    if realpath(dirname(sys.executable)) != realpath(dirname(PYTHON)):
        for link in filter(islink, Path(PYTHON).parent.glob("python*")):
            link.unlink()  # venv would keep a link to a Python that has gone
        builder.setup_python(context)
    builder.setup_scripts(context)
    version = "python{}.{}".format(*sys.version_info)
    return join(VENV, "Lib" if WINDOWS else join("lib", version), "site-packages")


def remove_leftovers(packages: str) -> None:
    """Remove the few things of ours that pip cannot replace by itself."""
    import shutil
    from pathlib import Path

    folder = Path(packages)
    unfinished = [info for info in folder.glob("*.dist-info") if not (info / "RECORD").exists()]
    for each in {*unfinished, *folder.glob("pip"), *folder.glob("pip-*.dist-info")}:
        shutil.rmtree(each)
    for each in folder.glob("_*callnext.pth"):  # one that is misread can stop Python starting
        each.unlink()


def pinned_in(packages: str) -> "list[str]":
    """The pinned packages that are there already, so that extras move to new pins too."""
    import re
    from importlib.metadata import distributions

    pinned = re.findall(r"^([\w.-]+)==", read(join(ROOT, "constraints.txt")).decode(), re.M)
    return sorted({name for name in pinned if any(distributions(name=name, path=[packages]))})


def write_wheel(folder: str) -> str:
    """A wheel of pointers to shared/. From it, pip gets our dependencies and makes our command."""
    from zipfile import ZipFile

    from callnext_tutor.course.bundle import project

    about, pointer = project(), POINTER.format(shared=os.fsencode(join(ROOT, "shared")))
    name = f"callnext-{about['version']}"
    metadata = ["Metadata-Version: 2.1", "Name: callnext", f"Version: {about['version']}"]
    metadata += [f"Requires-Dist: {line}" for line in about["dependencies"]]
    scripts = [f"{command} = {function}" for command, function in about["scripts"].items()]
    files = {
        "callnext/__init__.py": [pointer],
        "callnext_tutor/__init__.py": [pointer],
        f"{name}.dist-info/METADATA": metadata,
        f"{name}.dist-info/entry_points.txt": ["[console_scripts]", *scripts],
        f"{name}.dist-info/WHEEL": ["Wheel-Version: 1.0", "Root-Is-Purelib: true"],
    }
    record = f"{name}.dist-info/RECORD"
    files[record] = [f"{path},," for path in (*files, record)]
    with ZipFile(join(folder, f"{name}-py3-none-any.whl"), "w") as wheel:
        for path, lines in files.items():
            wheel.writestr(path, "\n".join(lines))
    return str(wheel.filename)


if __name__ == "__main__":
    main()
