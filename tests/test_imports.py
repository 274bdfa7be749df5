"""Imports run one way: lessons, then the tutor, then the runtime, and last its core."""

import ast
import runpy
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]
CORE = [
    "agent",
    "chain",
    "errors",
    "loop",
    "messages",
    "request",
    "response",
    "run",
    "session",
    "tools",
    "usage",
]
CORE += [path.stem for path in ROOT.glob("shared/callnext/_[a-z]*.py")]


def imports(path):
    """Every module that the file imports, inside a function too."""
    package = ".".join(path.relative_to(ROOT).parts[1:-1])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def crossings(pattern, forbidden):
    paths = list(ROOT.glob(pattern))
    assert paths
    return [(path, name) for path in paths for name in imports(path) if forbidden(name.split("."))]


def test_the_core_imports_no_other_part_of_the_runtime():
    def outside(name):
        return name[0] == "callnext" and name[1] not in CORE

    for module in CORE:
        assert not crossings(f"shared/callnext/{module}.py", outside)


def test_the_runtime_does_not_import_the_tutor():
    assert not crossings("shared/callnext/**/*.py", lambda name: name[0] == "callnext_tutor")


def test_nothing_imports_a_lesson_or_a_test():
    for pattern in ("shared/**/*.py", "lessons/**/*.py"):
        assert not crossings(pattern, lambda name: name[0] in ("lessons", "tests", "main"))


def test_the_example_in_the_reference_runs():
    assert not runpy.run_path(ROOT / "docs/quickstart.py")["response"].refused
