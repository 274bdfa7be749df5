"""Hooks from a YAML file. Every mistake in one fails at load and says where it is."""

from textwrap import dedent

import pytest

from callnext import Agent, Message, Session, ToolCall, load_hooks, name_of
from callnext.config import ConfigError, camel_case
from callnext.hooks import HOOK_NAMES
from callnext.models.scripted import ScriptedModel
from callnext.testing import FakeNext

AUDIT = """\
from __future__ import annotations
from dataclasses import dataclass

@dataclass
class Count:
    calls: int = 0

count = Count()
limit = 3

def hook(ctx):
    count.calls += 1
    print("file", count.calls)

async def again(ctx):
    print("again", count.calls, "é")
"""
CONFIG = """\
# Réglages
middleware:
  beforeModelCall:
    - "lambda ctx: print('inline', ctx.loop.iteration)"
    - ./hooks/audit.py
    - 'hooks\\audit.py:again'
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "hooks").mkdir()
    for name, source in {"audit": AUDIT, "empty": "", "broken": "import nothing_here"}.items():
        (tmp_path / "hooks" / f"{name}.py").write_text(source, "utf-8")

    def load(text, encoding="utf-8", **options):
        (tmp_path / "desk.yaml").write_bytes(dedent(text).encode(encoding))
        return load_hooks(str(tmp_path / "desk.yaml"), **options)

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_entries_run_in_list_order_however_the_files_were_saved(
    load, tmp_path, capsys, encoding, newline
):
    (tmp_path / "hooks/audit.py").write_text(AUDIT, encoding, newline=newline)
    hooks = load(CONFIG.replace("\n", newline), encoding)
    await hooks.attach(Agent(FakeNext())).run("Hi")
    assert capsys.readouterr().out.splitlines() == ["inline 1", "file 1", "again 1 é"]
    assert list(map(name_of, hooks.before_model_call)) == ["desk.yaml:4", "audit.py", "again"]


@pytest.mark.parametrize("spell", [str, camel_case])
def test_all_nine_names_in_both_spellings(load, spell):
    hooks = load("middleware:\n" + "".join(f"  {spell(name)}: print\n" for name in HOOK_NAMES))
    assert [getattr(hooks, name) for name in HOOK_NAMES] == [[print]] * 9


async def test_an_inline_guard_denies_and_an_inline_hook_adds_a_message(load):
    hooks = load("""
        middleware:
          before_loop_begin:
            - "lambda ctx: ctx.loop.messages.insert(0, Message('system', 'Be brief.'))"
          before_tool_execution:
            - >
              lambda ctx: any(word in ctx.tool_call.name for word in ['pay', 'refund'])
              and ctx.deny('No.')
    """)

    def refund():
        pytest.fail("The call was denied.")

    model = ScriptedModel(ToolCall("c", "refund", {}), "Sorry.")
    await hooks.attach(Agent(model, tools=[refund])).run("Hi")
    assert [m.text for m in model.last_request.messages] == ["Be brief.", "Hi", "", "No."]


@pytest.mark.parametrize(("setting", "tool_timeout"), [("", 0.02), ("timeout: 0.02", 30)])
async def test_a_slow_inline_hook_fails_closed(load, setting, tool_timeout):
    hooks = load(f"middleware:\n  beforeModelCall: 'lambda ctx: ctx.signal.wait(5)'\n{setting}")
    model = FakeNext()
    with pytest.raises(TimeoutError, match=r"`desk\.yaml:2` took longer than its limit of 0\.02"):
        await hooks.attach(Agent(model, tool_timeout=tool_timeout)).run("Hi")
    assert model.calls == 0


async def test_a_token_limit_puts_compaction_first_wherever_it_is_written(load):
    hooks = load(
        """
        middleware:
          beforeModelCall: "lambda ctx: ctx.session.state.update(saw=ctx.request.messages)"
        compaction:
          maxTokens: 1_00
        """,
        summariser=FakeNext("GIST"),
    )
    session = Session([Message("user", "Hello " * 9), Message("assistant", "Yes " * 9)] * 9)
    await hooks.attach(Agent(FakeNext())).run("Hi", session=session)
    assert "GIST" in str(session.state["saw"])


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("./hooks/adit.py", "entry './hooks/adit.py': There is no file .* mean 'audit.py'"),
        ("hook/audit.py", "There is no file .* mean 'hooks'"),
        ("hooks/empty.py", "empty.py has no function named hook"),
        ("hooks/audit.py:agian", "no function named agian. Did you mean 'hooks/audit.py:again'"),
        ("hooks/audit.py:limit", "cannot be called"),
        ("hooks/audit.py:Count", "is a class"),
        ("hooks/broken.py", "failed to load. ModuleNotFoundError"),
        ("./hooks/audit", "not a file.py, and it does not compile"),
        ("'lambda ctx: print('", "does not compile"),
        ("'lambda ctx: cxt.stop()'", "cxt is not defined. Did you mean 'ctx'"),
        ("'lambda ctx: subprocess.run'", "needs an import goes in a file.py"),
        ("'lambda: 1'", "must take one argument"),
        ("42", "cannot be called"),
        ("1 / 0", "raised ZeroDivisionError"),
        ("lambda ctx: print(ctx)", "Put quotes round"),
        ("", "is empty"),
        ('"\\e[2J.py"', r"entry '\\x1b\[2J.py'"),
    ],
)
def test_a_bad_entry_is_named_with_its_file_and_line(load, entry, said):
    with pytest.raises(ConfigError, match=rf"desk\.yaml, line 4, on_error.*{said}") as caught:
        load(f"middleware:\n  onError:\n    - print\n    - {entry}\n")
    assert str(caught.value).isprintable()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("middleware:\n  beforeToolExecuton: print", "line 2: .* mean 'beforeToolExecution'"),
        ("middleware:\n  zzz: print", "The names are before_loop_begin, "),
        ("middleware:\n  onError: print\n  onError: print", "line 3: onError is given twice"),
        ("middleware:\n  onError: print\n  on_error: print", "line 3: on_error is given twice"),
        ("middleware: {onError: print}\nmiddleware: {}", "line 2: middleware is given twice"),
        ("middlewares: {onError: print}", "mean 'middleware'"),
        ("middleware:\nonError: print", "line 2: onError belongs under `middleware:`"),
        ("middleware:\n  - onError: print", "line 2: Expected `name: value`"),
        ("middleware:\n  onError:", "line 2, on_error: This entry is empty"),
        ("middleware:\n\tonError: print", "line 2: This is not YAML"),
        ("middleware: {onError: print}\n---\nmiddleware: {}", "line 2: This is not YAML"),
        ("compaction: {max_token: 5}", "mean 'max_tokens'"),
        ("compaction: {max_tokens: '8,000'}", "whole number above 0, not '8,000'"),
        ("compaction: {max_tokens: 0}", "above 0"),
        ("timeout: 5s", "timeout must be a number"),
        ("timeout: 5", "has no hook in it"),
        ("middleware: {onError: []}", "has no hook in it"),
        ("# nothing yet", "has no hook in it"),
        pytest.param("[" * 600, "nested too deeply", id="deep"),
        pytest.param("#" * 100_001, "larger than the limit", id="large"),
    ],
)
def test_a_bad_config_fails_at_load(load, text, said):
    with pytest.raises(ConfigError, match=rf"desk\.yaml.*{said}"):
        load(text)


def test_a_config_that_cannot_be_opened(load, tmp_path):
    load(CONFIG)
    with pytest.raises(ConfigError, match=r"Did you mean 'desk\.yaml'"):
        load_hooks(tmp_path / "desk.yml")
    with pytest.raises(ConfigError, match="hooks cannot be read"):
        load_hooks(tmp_path / "hooks")
