"""Read hooks from a YAML file. Whatever is wrong fails at load, so no guard is lost in silence."""

import ast
import builtins
import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from types import ModuleType
from typing import Any

import yaml

from .files import read_text, run_as_module
from .hooks import HOOK_NAMES, Hook, Hooks
from .hooks.firing import fault_in
from .messages import Message
from .request import Next

LARGEST_CONFIG = 100_000  # bytes
TOP_LEVEL = ("middleware", "compaction", "timeout")
FILE_ENTRY = re.compile(r"(?!lambda\b)(.+\.py)(?::(\w+))?", re.IGNORECASE)
IN_SCOPE = {**vars(builtins), "Message": Message}  # the names that an inline expression can use


class ConfigError(ValueError):
    """A config cannot be loaded. The message names the file, the line and the cause."""


def load_hooks(path: str | Path, *, summariser: Next | None = None) -> Hooks:
    """The hooks that a file lists. Loading runs their code, so name only a file that you trust."""
    return ConfigFile(Path(path)).hooks(summariser)


class ConfigFile:
    """Reads YAML's node tree, which keeps line numbers and repeated keys. A dict loses both."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.modules: dict[Path, ModuleType] = {}

    def hooks(self, summariser: Next | None) -> Hooks:
        top = self.mapping(self.parse(), TOP_LEVEL)
        settings: dict[str, Any] = {}
        if "timeout" in top:
            settings["timeout"] = self.number(top["timeout"], "timeout", float)
        if "compaction" in top:
            limit = self.mapping(top["compaction"], ["max_tokens"])["max_tokens"]
            settings["max_tokens"] = self.number(limit, "max_tokens", int)
        lists = self.mapping(top["middleware"], HOOK_NAMES) if "middleware" in top else {}
        for name, node in lists.items():
            entries = node.value if isinstance(node, yaml.SequenceNode) else [node]
            settings[name] = [self.hook(name, entry) for entry in entries]
        if "compaction" not in top and not any(settings[name] for name in lists):
            raise ConfigError(f"{self.path} has no hook in it.")
        return Hooks(**settings, summariser=summariser)

    def parse(self) -> yaml.Node:
        try:
            root: yaml.Node | None = yaml.compose(read(self.path, LARGEST_CONFIG), yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            problem = ", ".join(filter(None, [error.context, error.problem]))
            if "expected <block end>" in problem:
                problem += ". Check the indent. Inside double quotes, use only single ones"
            line = mark.line + 1 if mark else 1
            raise ConfigError(f"{self.path}, line {line}: This is not YAML: {problem}.") from None
        except RecursionError:
            raise ConfigError(f"{self.path} is nested too deeply.") from None
        except (yaml.YAMLError, ValueError) as error:
            raise ConfigError(f"{self.path}: {error}") from None
        if root is None:
            raise ConfigError(f"{self.path} has no hook in it.")
        return root

    @contextmanager
    def at(self, node: yaml.Node, entry: str = "") -> Iterator[None]:
        """Say where a ValueError from this block belongs."""
        try:
            yield
        except ValueError as error:
            where = f"{self.path}, line {node.start_mark.line + 1}{entry and ', '}{entry}"
            raise ConfigError(f"{where}: {error}") from error.__cause__

    def mapping(self, node: yaml.Node, names: Sequence[str]) -> dict[str, yaml.Node]:
        """The values by snake_case name. Each key must be one of `names`, and be there once."""
        with self.at(node):
            if not isinstance(node, yaml.MappingNode) or not node.value:
                raise ValueError(f"Expected `name: value` lines here, such as `{names[0]}:`.")
        spellings = {each: name for name in names for each in (name, camel_case(name))}
        found: dict[str, yaml.Node] = {}
        for key, value in node.value:
            written = key.value if isinstance(key, yaml.ScalarNode) else "?"
            with self.at(key):
                if written not in spellings:
                    if written in (*HOOK_NAMES, *map(camel_case, HOOK_NAMES)):
                        raise ValueError(f"{written} belongs under `middleware:`, indented.")
                    if written in TOP_LEVEL:
                        raise ValueError(f"{written} belongs beside `middleware:`, not indented.")
                    hint = nearest(written, spellings) or f" The names are {', '.join(names)}."
                    raise ValueError(f"{written!r} is not a name that can stand here.{hint}")
                if spellings[written] in found:
                    raise ValueError(f"{written} is given twice. Put all its entries in one place.")
            found[spellings[written]] = value
        return found

    def number(self, node: yaml.Node, name: str, kind: type[float]) -> float:
        with self.at(node):
            text = node.value if isinstance(node, yaml.ScalarNode) else ""
            digits = r"\d+(_\d+)*" if kind is int else r"\d+(\.\d*)?|\.\d+"
            if not re.fullmatch(digits, text) or kind(text) <= 0:
                whole = "whole " if kind is int else ""
                raise ValueError(f"{name} must be a {whole}number above 0, not {text!r}.")
            return kind(text)

    def hook(self, name: str, node: yaml.Node) -> Hook:
        with self.at(node, name):
            if not isinstance(node, yaml.ScalarNode):
                raise ValueError("An entry is one string. Put quotes round any that has a colon.")
            if not (entry := node.value.strip()):
                raise ValueError("This entry is empty. Give a file.py or a lambda, or remove it.")
        with self.at(node, f"{name} entry {entry!r}"):
            if match := FILE_ENTRY.fullmatch(entry):
                hook = self.from_file(match[1], match[2] or "hook")
            else:
                hook = evaluate(entry, f"<{self.path}, line {node.start_mark.line + 1}>")
            if problem := fault_in(hook):
                raise ValueError(f"It {problem}.")
        if inspect.isfunction(hook) and hook.__name__ in ("hook", "<lambda>"):  # for traces
            inline = f"{self.path.name}:{node.start_mark.line + 1}"
            vars(hook)["name"] = Path(match[1]).name if match else inline
        return hook

    def from_file(self, file: str, name: str) -> Hook:
        path = (self.path.parent / Path(file.replace("\\", "/")).expanduser()).resolve()
        if path not in self.modules:  # run once, so that the hooks of one file share its globals
            self.modules[path] = run_file(path)
        found = vars(self.modules[path])
        if name not in found:
            functions = [key for key, value in found.items() if fault_in(value) is None]
            hint = nearest(name, functions, cutoff=0, prefix=f"{file}:")
            raise ValueError(f"{path.name} has no function named {name}.{hint}")
        hook: Hook = found[name]
        return hook


def run_file(path: Path) -> ModuleType:
    source = read(path)
    try:
        return run_as_module(source, path)
    except (Exception, SystemExit) as error:
        raise ValueError(f"{path.name} failed to load. {type(error).__name__}: {error}") from error


def evaluate(expression: str, filename: str) -> Hook:
    try:
        tree = ast.parse(expression, filename, "eval")
        code = compile(tree, filename, "eval")
    except (SyntaxError, RecursionError, MemoryError) as error:
        problem = getattr(error, "msg", "it is nested too deeply")
        raise ValueError(f"It is not a file.py, and it does not compile: {problem}.") from None
    # Python would notice a misspelt name only on the day that the guard's branch is taken.
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    own |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    for name in (node.id for node in names if node.id not in own and node.id not in IN_SCOPE):
        if name == "ctx" and not own:
            raise ValueError("An entry gives a function, so start it with `lambda ctx:`.")
        hint = nearest(name, own) or nearest(name, IN_SCOPE, cutoff=0.8)
        hint = hint or ' A hook that needs an import goes in a file.py, named as "./file.py:name".'
        raise ValueError(f"The name {name} is not defined.{hint}")
    try:
        hook: Hook = eval(code, dict(IN_SCOPE))
    except (Exception, SystemExit) as error:
        raise ValueError(f"It raised {type(error).__name__}: {error}") from error
    return hook


def read(path: Path, limit: int = 1_000_000) -> str:
    try:
        return read_text(path, limit)
    except FileNotFoundError:
        missing = next(each for each in (path, *path.parents) if each.parent.is_dir())
        hint = nearest(missing.name, [each.name for each in missing.parent.iterdir()])
        raise ValueError(f"There is no file {str(path)!r}.{hint}") from None
    except OSError as error:
        raise ValueError(f"{path.name} cannot be read: {error.strerror}.") from None


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6, prefix: str = "") -> str:
    close = get_close_matches(name, sorted(known), 1, cutoff)
    return f" Did you mean {prefix + close[0]!r}?" if close else ""


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)
