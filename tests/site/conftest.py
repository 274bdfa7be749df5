import shutil

import pytest
from visitor import Visitor, build, chromium, served

from kit import ROOT

MARKUP = "<img src=x onerror=alert(1)> </script> {{ 7 * 7 }}"
README = f"""# Home

[Five](lessons/05_stacking_order/) [Keys](.env) [Gone](tests/gone.py)
[Runtime](shared/callnext/chain.py) ![A badge](https://example.org/badge.svg)

{MARKUP}
"""


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A course of two lessons, as `callnext init` lays one out, with its site in www/."""
    root = tmp_path_factory.mktemp("small")
    for slug in ("03_termination", "05_stacking_order"):
        shutil.copytree(ROOT / "lessons" / slug, root / "lessons" / slug)
    (root / "docs").mkdir()
    shutil.copy(ROOT / "docs/glossary.md", root / "docs")
    (root / "README.md").write_text(README)
    for name in (".env", "lessons/03_termination/.env.local"):
        (root / name).write_text("OPENAI_API_KEY=not-for-the-site")
    (root / "said.txt").write_text(build(root, root / "www"))
    return root


@pytest.fixture(scope="session")
def whole(tmp_path_factory):
    build(ROOT, www := tmp_path_factory.mktemp("www"))
    with served(www) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def address(small):
    with served(small / "www") as served_at:
        yield served_at


@pytest.fixture
def visit(browser):
    """Opens a tab, in a new profile unless it is given the `context` of another."""
    visitors = []

    def new_tab(address, context=None, **settings):
        settings.setdefault("viewport", {"width": 1440, "height": 900})
        visitors.append(Visitor(context or browser.new_context(**settings), address))
        return visitors[-1]

    yield new_tab
    for each in visitors:
        each.page.context.close()
    assert not [fault for each in visitors for fault in each.faults]
