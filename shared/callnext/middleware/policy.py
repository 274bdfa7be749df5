"""Decide which tool calls run: by rule, or by asking a person."""

import asyncio
import inspect
import sys
import threading
from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import partial

from .._escapes import inert
from .._names import built_in
from .._settings import require_list, require_seconds
from .._threads import within
from .._tool_calls import as_it_will_run
from ..messages import ToolResult
from ..request import ToolLayer, ToolNext, ToolRequest

Verdict = str | ToolResult
Rule = str | Callable[[ToolRequest], Verdict | Awaitable[Verdict]]
Ask = Callable[[ToolRequest], bool | Awaitable[bool]]

VERDICTS = ("allow", "deny", "ask")
TERMINAL = threading.Lock()  # a process has one, so questions take turns


async def ask_in_terminal(request: ToolRequest) -> bool:
    """Show the call on stderr and wait for "y" or "yes". With no terminal, the answer is no."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        return False
    # Not `input()`: it cannot be cancelled, and would swallow the line typed after a timeout.
    from prompt_toolkit import PromptSession
    from prompt_toolkit.input import create_input
    from prompt_toolkit.input.typeahead import clear_typeahead
    from prompt_toolkit.output import create_output

    while not TERMINAL.acquire(blocking=False):
        await asyncio.sleep(0.05)
    try:
        keyboard = create_input(sys.stdin)
        with keyboard.raw_mode():  # keys pressed before the question was shown do not answer it
            while keyboard.read_keys():
                pass
        clear_typeahead(keyboard)
        call = request.call
        lines = [f"The agent asks to run {call.name}."]
        lines += [f"  {name} = {value!r}" for name, value in call.arguments.items()]
        print(
            *(inert(line).replace("\n", r"\n") for line in lines),
            sep="\n",
            file=sys.stderr,
            flush=True,
        )
        prompt = PromptSession[str](input=keyboard, output=create_output(sys.stderr))
        question = inert(f"Run {call.name}? [y/N] ")
        answer = await prompt.prompt_async(question, set_exception_handler=False)
    except EOFError:
        return False
    finally:
        TERMINAL.release()
    return answer.strip().lower() in ("y", "yes")


def tool_policy(
    rules: Mapping[str, Rule],
    *,
    default: Rule = "deny",
    ask: Ask = ask_in_terminal,
    timeout: float | None = 60.0,
) -> ToolLayer:
    """A tool layer that gives each call a verdict: "allow", "deny" or "ask".

        tool_policy({
            "get_weather": "allow",
            "refund": lambda request: "ask" if request.call.arguments["amount"] > 50 else "allow",
        })

    `rules` maps a tool's name to a verdict, or to a plain or async function of the request that
    returns one. A tool that is not listed gets `default`. A function sees the arguments as the
    tool will, parsed and with defaults filled in. It can also return `request.deny(reason)` to
    tell the model why, return `request.defer()` to ask a person later, or raise Stop. If it
    fails or returns anything else, the run fails.

    A denied call gets a "denied" result and the run goes on. A call that is let through does not
    run if a layer further in changes it. `ask` and `timeout` are as in `require_approval`.
    """
    if not isinstance(rules, Mapping) or not all(isinstance(name, str) for name in rules):
        raise TypeError('Rules map a tool\'s name to a verdict, as in {"get_weather": "allow"}.')
    rules = dict(rules)
    for name, rule in [*rules.items(), ("other tools", default)]:
        if rule not in VERDICTS and not callable(rule):
            raise ValueError(f'The rule for {name} must be "allow", "deny", "ask" or a function.')
    if not callable(ask):
        raise TypeError("`ask` must be a function of the request that returns True or False.")
    require_seconds("The timeout", timeout, optional=True)

    async def tool_policy(request: ToolRequest, call_next: ToolNext) -> ToolResult:
        request, name = request.approve(), request.call.name
        verdict = await verdict_of(rules.get(name, default), as_it_will_run(request))
        if isinstance(verdict, ToolResult):
            return verdict
        if verdict == "deny":
            return request.deny(f"This call to {name} is not allowed.")
        if verdict == "ask":
            try:
                answer = await within(timeout, partial(ask, as_it_will_run(request)))
            except TimeoutError:
                return request.deny(f"Nobody approved this call to {name} in time.")
            if answer is not True:
                return request.deny(f"This call to {name} needs approval, and did not get it.")
        return await call_next(request)

    return built_in(tool_policy, "tool")


def require_approval(
    *,
    unless: Iterable[str] = (),
    ask: Ask = ask_in_terminal,
    timeout: float | None = 60.0,
    later: bool = False,
) -> ToolLayer:
    """A tool layer that asks a person before each call, except to the tools named in `unless`.

    It lists the exceptions, so that a new tool or a misspelt name is asked about too.

    `ask` is a plain or async function of the request, and only True means yes. No answer within
    `timeout` seconds means no, and if `ask` fails the run fails. By default the question goes to
    the terminal, on stderr, with every argument in full. Keys pressed before it appears are
    dropped, overlapping runs take turns, and with no terminal the answer is no.

    With `later=True` nobody is asked now. The run ends with the call in `response.pending`, and
    `agent.resume` brings the answer.

    A yes covers one call with these arguments. It does not run if a layer further in changes it.
    """
    require_list("unless", unless)
    if later and ask is not ask_in_terminal:
        raise ValueError("With later=True the answer comes through agent.resume, so omit `ask`.")
    default: Rule = ToolRequest.defer if later else "ask"
    layer = tool_policy(dict.fromkeys(unless, "allow"), default=default, ask=ask, timeout=timeout)
    return built_in(layer, "tool", name="require_approval")


async def verdict_of(rule: Rule, request: ToolRequest) -> Verdict:
    verdict = rule if isinstance(rule, str) else rule(request)
    if inspect.isawaitable(verdict):
        verdict = await verdict
    if isinstance(verdict, ToolResult) or verdict in VERDICTS:
        return verdict
    raise TypeError(
        f"The rule for {request.call.name} gave no verdict, but a {type(verdict).__name__}. "
        'Return "allow", "deny", "ask" or request.deny(reason).'
    )
