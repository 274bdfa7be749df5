"""Tools: functions that a model may ask for. Pydantic describes and checks their arguments."""

import asyncio
import inspect
import json
import logging
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import islice
from typing import Annotated, Any

from ._names import name_of
from ._threads import call, in_thread
from .errors import Stop, ToolError
from .messages import ToolResult

log = logging.getLogger(__name__)

MOST_ITEMS = 100_000  # from a tool that is a generator, which may have no end


class Tool:
    """A plain or async function, with the name and description that the model reads.

    Its signature describes its arguments, unless you give a JSON `schema`, as an MCP server does.
    Arguments that `functools.partial` has bound are fixed, and the model cannot set them.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        name: str = "",
        description: str | None = None,
        *,
        schema: dict[str, Any] | None = None,
    ) -> None:
        if not callable(function):
            raise TypeError(f"A tool must be a function, not a {type(function).__name__}.")
        self.function = function
        self.name = name or name_of(function).rpartition(".")[2]
        self.description = description or description_of(function)
        self._checker = None
        if schema is not None:
            from ._schemas import Checker

            self.schema, self._checker = schema, Checker(schema, function, self.name)

    def __repr__(self) -> str:
        return f"Tool({self.name})"

    @cached_property
    def schema(self) -> dict[str, Any]:
        """The JSON Schema of the arguments."""
        return dict(self._arguments.model_json_schema())

    def parse(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments as the function would get them. ValueError says what is wrong."""
        if self._checker:
            return self._checker(arguments)
        try:
            parsed = self._arguments.model_validate(arguments)
        except ValueError as error:
            assert hasattr(error, "errors")  # it is pydantic's ValidationError
            problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise ValueError("; ".join(problems)) from None
        return {name.removeprefix("arg_"): value for name, value in vars(parsed).items()}

    async def run(self, arguments: dict[str, Any], seconds: float | None) -> ToolResult:
        """A tool's own failure is news for the model, so it comes back as a result."""
        try:
            async with asyncio.timeout(seconds):
                return await result_of(await call(partial(self.function, **arguments)))
        except Stop:
            raise
        except Exception as error:
            return failure_of(self, error)

    @cached_property
    def _arguments(self) -> Any:
        from pydantic import ConfigDict, Field, create_model
        from pydantic.fields import FieldInfo

        fields: dict[str, Any] = {}
        for name, p in open_parameters(self.function).items():
            kind = Any if p.annotation is p.empty else p.annotation
            # The prefix lets a tool use names that pydantic keeps, such as `schema`.
            if isinstance(p.default, FieldInfo):  # as in `amount: int = Field(le=100)`
                fields[f"arg_{name}"] = Annotated[kind, p.default, Field(alias=name)]
            else:
                default = ... if p.default is p.empty else p.default
                fields[f"arg_{name}"] = (kind, Field(default, alias=name))
        config = ConfigDict(extra="forbid", allow_inf_nan=False)  # NaN passes every `>` check
        return create_model(self.name, __config__=config, **fields)


def as_tools(functions: Iterable[Tool | Callable[..., Any]]) -> tuple[Tool, ...]:
    tools = tuple(each if isinstance(each, Tool) else Tool(each) for each in functions)
    names = [tool.name for tool in tools]
    if len(set(names)) < len(names):
        twice = max(names, key=names.count)
        raise ValueError(f"Two tools are named {twice}. Rename one: Tool(function, name=...).")
    return tools


def open_parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """The parameters that are left for the model to fill in."""
    function = inspect.unwrap(function, stop=lambda each: isinstance(each, partial))
    if isinstance(function, partial):
        left = list(open_parameters(function.func).items())
        by_position = [name for name, p in left if p.kind is not p.KEYWORD_ONLY]
        bound = {*by_position[: len(function.args)], *function.keywords}
        return {name: p for name, p in left if name not in bound}
    parameters = inspect.signature(function, eval_str=True).parameters.items()
    return {name: p for name, p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}


def description_of(function: Callable[..., Any]) -> str:
    while isinstance(function, partial) and "__doc__" not in vars(function):
        function = function.func
    return inspect.getdoc(function) or ""


async def result_of(value: Any) -> ToolResult:
    if isinstance(value, ToolResult | str):
        return ToolResult(value) if isinstance(value, str) else value
    if isinstance(value, Iterator | AsyncIterator):
        value = await items_of(value)
    from pydantic_core import to_jsonable_python

    return ToolResult(json.dumps(to_jsonable_python(value, fallback=str), ensure_ascii=False))


async def items_of(source: Iterator[Any] | AsyncIterator[Any]) -> list[Any]:
    items: list[Any] = []
    if isinstance(source, Iterator):
        await in_thread(lambda: items.extend(islice(source, MOST_ITEMS + 1)))
    else:
        async for item in source:
            items.append(item)
            if len(items) > MOST_ITEMS:
                break
    if len(items) > MOST_ITEMS:
        raise ToolError(f"The result has more than {MOST_ITEMS:,} items. Ask for fewer.")
    return items


def failure_of(tool: Tool, error: Exception) -> ToolResult:
    """An exception's text may hold a password, so only a ToolError's is passed on."""
    if isinstance(error, ToolError):
        return ToolResult(str(error) or f"{tool.name} failed.", "error", error=error)
    log.error("The tool %s failed.", tool.name, exc_info=error)
    if isinstance(error, TimeoutError):
        text = f"{tool.name} timed out. Whether it took effect is unknown."
    else:
        text = f"{tool.name} failed with {type(error).__name__}."
    return ToolResult(text, "error", error=error)


def plain(arguments: dict[str, Any]) -> dict[str, Any]:
    """Parsed arguments as dicts again, since pydantic does not check its own objects twice."""
    from pydantic import TypeAdapter

    return dict(TypeAdapter(Any).dump_python(arguments, by_alias=True, warnings=False))
