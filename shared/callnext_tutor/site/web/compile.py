"""Add bytecode to each zip in /out. It runs under Pyodide, whose bytecode is not the build's."""

import importlib
import marshal
import sys
import sysconfig
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

INSTALLED = sysconfig.get_path("purelib")
UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # Python then never compares it with its source
FIRST_CHECK = "site.desk play.engine play.actions play.chat checking.rules trace.moments helpdesk"


def bytecode(source: bytes, path: str, without_docstrings: bool = False) -> bytes:
    code = compile(source, path, "exec", dont_inherit=True, optimize=2 * without_docstrings)
    return MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)


def read(path: Path | str) -> dict[str, bytes]:
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write(path: Path, files: dict[str, bytes]) -> None:
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)


def compile_package(path: Path) -> None:
    files = read(path)
    for name in [each for each in files if each.endswith(".py")]:
        files[cache_from_source(name)] = bytecode(files[name], f"{INSTALLED}/{name}")
    write(path, files)


def compile_standard_library(engine: Path) -> None:
    """Only what a first check imports, because bytecode is larger than source."""
    with ZipFile(engine) as archive:
        archive.extractall(INSTALLED)
    importlib.invalidate_caches()
    for name in FIRST_CHECK.split():
        importlib.import_module(f"callnext_tutor.{name}")
    library = next(each for each in sys.path if each.endswith(".zip"))
    used = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    files = read(library)
    for name in [each for each in files if f"{library}/{each}" in used]:
        files[f"{name}c"] = bytecode(files.pop(name), f"{library}/{name}", "pyodide" not in name)
    write(engine.with_name("python_stdlib.zip"), files)


for each in list(Path("/out").glob("*.zip")):
    compile_package(each)
    if each.name == "engine.zip":
        compile_standard_library(each)
