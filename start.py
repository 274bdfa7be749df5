"""Set up .venv if need be, then run a callnext command: python start.py [COMMAND] [LESSON].

Old Pythons must be able to read this file, so that it can tell them that they are too old.
"""

import os
import sys
import zlib
from os.path import abspath, dirname, exists, isfile, join, lexists, realpath

ROOT = dirname(abspath(__file__))
NAMES = (".venv", ".venv-callnext")  # the second is for when the learner has the first
MARK = "ready"  # the file that says that a folder is ours


def choose_folder() -> str:  # callnext needs Python 3.11 or newer. Try: python3 start.py
    """The first name that is free or ours. We make no links, so a link is never ours."""
    for name in NAMES:
        folder = join(ROOT, name)
        is_link = realpath(folder) != join(realpath(ROOT), name)  # islink misses a junction
        if not lexists(folder) or (isfile(join(folder, MARK)) and not is_link):
            return folder
    sys.exit(f"callnext did not make {' or '.join(NAMES)}. Rename one, so that it can set up.")


VENV = choose_folder()
PYTHON = join(VENV, "Scripts", "python.exe") if os.name == "nt" else join(VENV, "bin", "python")
STAMP = join(VENV, MARK)


def main() -> None:
    if not (exists(PYTHON) and exists(STAMP) and read(STAMP) == fingerprint()):
        check_python()
        try:
            with open(join(ROOT, ".venv.lock"), "ab") as lock:
                hold(lock.fileno())
                set_up()
        except OSError as error:
            sys.exit(f"Set-up failed: {error}")
    os.environ["CALLNEXT_COURSE"] = ROOT
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # set-up leaves compiling to first use
    os.environ.setdefault("CALLNEXT_VIA", "py start.py" if os.name == "nt" else "python3 start.py")
    command = [PYTHON, "-P", "-m", "callnext_tutor", *(sys.argv[1:] or ["start"])]
    if os.name != "nt":
        os.execv(PYTHON, command)

    import signal
    import subprocess

    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to handle
    sys.exit(subprocess.call(command))


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def fingerprint() -> bytes:
    """Changes when the pins do, or when the folder moves: either needs a new .venv."""
    pins = read(join(ROOT, "pyproject.toml")) + read(join(ROOT, "constraints.txt"))
    return b"%d" % zlib.crc32(pins + os.fsencode(ROOT))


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
        sys.exit("Another command is setting up .venv. Try again when it has finished.")
    except OSError:
        pass  # some network drives have no locks


def set_up() -> None:
    import subprocess
    import venv

    print(f"Setting up {os.path.basename(VENV)}. This happens once.", file=sys.stderr)
    os.makedirs(VENV, exist_ok=True)
    open(STAMP, "wb").close()  # ours, and not finished
    try:
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        print("Installing packages, which usually takes under a minute...", file=sys.stderr)
        install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        install += ["--no-compile", "--constraint", "constraints.txt", "--editable", "."]
        subprocess.run(install, cwd=ROOT, check=True, capture_output=True)
    except subprocess.CalledProcessError as error:
        sys.stderr.buffer.write(b"".join((error.stderr or error.output).splitlines(True)[-8:]))
        sys.exit("Set-up failed, as shown above. Are you online? The same command tries again.")
    except KeyboardInterrupt:
        sys.exit("\nSet-up was interrupted. The same command starts it again.")
    with open(STAMP, "wb") as file:  # last, so that an unfinished set-up never counts
        file.write(fingerprint())


if __name__ == "__main__":
    main()
