"""Read a text file that a person saved, or run one."""

import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType

# What editors, PowerShell and spreadsheets write.
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
CODE_PAGES = ["cp1252", "gb18030", "cp949"]
# The library needs sentences to tell these from Windows-1252. It reads "Núñez" alone as "Núńez".
FOR_PROSE = [*CODE_PAGES, "cp1250", "cp1251"]


def read_text(path: Path, limit: int = 1_000_000, code_pages: list[str] = CODE_PAGES) -> str:
    """The file's text, with "\\n" line ends. ValueError if it is not text or over `limit` bytes."""
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise ValueError(f"{path.name} is larger than the limit of {limit / 1e6:g} MB.")
    return decode(data, path.name, code_pages)


def decode(data: bytes, name: str, code_pages: list[str] = CODE_PAGES) -> str:
    from chardet import detect

    found = detect(data, max_bytes=len(data) + 1, include_encodings=UNICODE + code_pages)
    with suppress(UnicodeError):
        if found["encoding"] and "\0" not in (text := data.decode(found["encoding"])):
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise ValueError(f"{name} is not text in an encoding that can be read. Save it as UTF-8.")


def run_as_module(source: str, path: Path) -> ModuleType:
    """Run a file's source as a new module. Its name need not be one that can be imported."""
    module = ModuleType(f"callnext_file:{path}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and pydantic look a module up by name
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module
