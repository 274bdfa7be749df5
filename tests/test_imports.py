"""Imports run one way: lessons, views and hosts, the engine, the runtime, and last its core."""

import ast
import re
import runpy
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
TUTOR = "shared/callnext_tutor"
CORE = {"agent", "chain", "errors", "loop", "messages", "request", "response", "run", "session"}
CORE |= {"tools", "usage", *(path.stem for path in ROOT.glob("shared/callnext/_[a-z]*.py"))}
ENGINE = ("course", "output", "checking", "trace", "play")
NOT_IN_THE_ENGINE = {
    "rich",
    "click",
    "prompt_toolkit",
    "subprocess",
    "threading",
    "multiprocessing",
}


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
    for module in CORE:
        path = f"shared/callnext/{module}.py"
        assert not crossings(path, lambda name: name[0] == "callnext" and name[1] not in CORE)


def test_the_runtime_does_not_import_the_tutor():
    assert not crossings("shared/callnext/**/*.py", lambda name: name[0] == "callnext_tutor")


@pytest.mark.parametrize(
    "pattern", [*(f"{TUTOR}/{each}/*.py" for each in ENGINE), "lessons/**/*.py"]
)
def test_the_engine_and_the_lessons_import_no_host_and_no_view(pattern):
    def outside(name):
        if name[0] == "callnext_tutor" and len(name) > 1:
            return name[1] not in (*ENGINE, "demo", "helpdesk")
        return name[0] in NOT_IN_THE_ENGINE

    # A lesson may name threads, as 25's server does. test_without_threads.py sees who starts one.
    found = crossings(pattern, outside)
    assert not [
        n for path, n in found if not (n.startswith("threading") and "lessons" in path.parts)
    ]


def test_no_view_imports_another():
    for view, other in (("site", "terminal"), ("terminal", "site")):
        pattern = f"{TUTOR}/{view}/**/*.py"
        assert not crossings(
            pattern, lambda name, other=other: name[:2] == ["callnext_tutor", other]
        )


def test_nothing_imports_a_lesson_or_a_test():
    for pattern in ("shared/**/*.py", "lessons/**/*.py"):
        assert not crossings(pattern, lambda name: name[0] in ("lessons", "tests", "main"))


def test_the_tutor_names_no_lesson():
    slugs = "|".join(folder.name for folder in ROOT.glob("lessons/[0-9]*"))
    named = re.compile(rf"""{slugs}|find\(["']|== ["']capstone""")
    assert not [
        path for path in ROOT.glob(f"{TUTOR}/**/*.py") if named.search(path.read_text("utf-8"))
    ]


def test_the_examples_in_the_reference_run():
    assert not runpy.run_path(ROOT / "docs/quickstart.py")["response"].refused
    assert runpy.run_path(ROOT / "docs/approval.py")["model"].calls == 2
