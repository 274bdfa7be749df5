"""Turn what went wrong in a learner's file into a plain message, with their line."""

import re
import traceback
from collections.abc import Iterable
from types import FrameType

from callnext import LayerError, Request

from .work import Source

Frames = Iterable[tuple[FrameType, int]]

# Python's own words for some common slips, and what to do about each.
ADVICE = {
    "'return' with value in async": (
        "A function that yields cannot return anything. Yield the value instead, or, for a stream, "
        "yield each of its updates from an `async for`. A bare `return` ends the function."
    ),
    "'yield from' inside async": "Loop over the stream with `async for`, and yield each update.",
    "'(Text|Usage|Refusal|Stopped)' object has no attribute '(?!replace)": (
        "A stream holds several kinds of update. Test for the one that you want with isinstance."
    ),
    "does not support the context manager": "Does it need `async with`?",
    "does not support the asynchronous context": "Use a plain `with` here.",
    "async_generator": "A stream is read with `async for`, and is never awaited.",
    "FrozenInstanceError|no attribute 'replace'": (
        "Requests and updates cannot be changed, so make new ones: "
        "request = request.replace(text=...), or Text(...)."
    ),
    "'str' object has no attribute 'role'|Request.__init__": (
        "Do not build a Request. Copy the one that you were given: request.replace(text=...)."
    ),
    "Request.replace.. takes": "Name the field: request.replace(text=...).",
    "missing 2 required .* 'call_next'": "List the layer itself, with no `()` after its name.",
    "unhashable type: '(dict|list)'": "A dict's key cannot be, or hold, a dict or a list.",
    "final_wrapper.. takes 0": "In Agent Framework, call_next takes no argument.",
    "can only join an iterable": "An `async for` inside join() needs square brackets round it.",
    "name 'CancelledError'": "Its full name is asyncio.CancelledError.",
    "^NameError": "Check the spelling, and your imports. A demo's names must be copied in.",
    "no attribute 'GeneratorExit'": "GeneratorExit is built in, so write it by itself.",
    "isinstance.. arg 2": "To compare with one particular value, use ==.",
    "__aiter__ method, got (list|str|tuple)": "That is no stream, so use a plain `for`.",
    "'ToolRequest' object has no attribute '(name|arguments)'": "Those are on request.call.",
    "'Message' object has no attribute 'content'": "A message's words are in its .text.",
    "Request' object has no attribute 'state'": "A request's session has one, and so has its run.",
    "'Session' object has no attribute": "Keep your own things in the dict session.state.",
    "no attribute 'transient'": "Only a ModelError has that, so test the type first.",
    "^KeyError": "That key is not always there. .get(key, default) copes with that.",
    "'Message' object is not subscriptable": "A message is no dict. Write m.role and m.text.",
    "'Request' object is not an iterator": (
        "`next` is Python's own function. The one that you were given is `call_next`."
    ),
    "exceptions must derive from BaseException": (
        "A Refusal is an update and not an exception. Write `yield Refusal(...)`, then `return`."
    ),
    "catching classes that do not inherit": (
        "A Refusal is an update, and is never raised. Find it with isinstance(update, Refusal)."
    ),
    r'concatenate str .not "(Text|Usage|Refusal)"': (
        "An update is not a str. Test it with isinstance(update, Text), and add update.text."
    ),
    "Request' object (has no attribute '(split|lower|upper|strip|startswith|casefold)'|is not iter)"
    "|type '(Tool)?Request'": "A request is not a str. The customer's words are in request.text.",
    "^MemoryError": "Your code used too much memory. Does a list or a text grow for ever?",
    "^RecursionError": "Does a function call itself with no end?",
    "^FileNotFoundError": "The checks run your code in an empty folder.",
    "'coroutine' object": "Is an `await` missing?",
}


def explain_loading(error: BaseException, work: Source) -> str:
    if isinstance(error, SyntaxError) and error.filename == work.path:
        return f"Python cannot read your file: {advised(error.msg)}{quote(work, error.lineno)}"
    return explain(error, work)


def explain(error: BaseException, work: Source) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    frames = frames_of(error)
    line, raised_in = where(frames, work), frames[-1][0].f_code.co_filename
    if isinstance(error, AssertionError) and raised_in != work.path:
        return str(error) or "The check failed."
    if isinstance(error, SystemExit):
        return f"Your code called sys.exit(), which ends the whole program. Use `return`.{line}"
    if isinstance(error, NotImplementedError) and line:
        return f"This part is still to be written.{line}"
    if isinstance(error, LayerError):
        if error.place and error.place[0] == work.path:
            return f"{sent(frames)}{error}{quote(work, error.place[1])}"
        at_a_call = frames[-1][0].f_code.co_name == "request"
        exact = line and (error.__cause__ or raised_in == work.path or at_a_call)
        return f"{sent(frames)}{error}{line if exact else definition(error, work) or line}"
    said = advised(f"{type(error).__name__}: {error}".removesuffix(": "))
    if raised_in.endswith("checks.py") and not line:
        return (
            f"{sent(frames)}The check could not use what your code gave it. {said} "
            "Compare your arguments and what you return or yield with the starter's."
        )
    if raised_in != work.path and "call_next(" in line.partition("\ncalled from")[0]:
        line = ""  # the error only passed through this layer
    return f"{sent(frames)}Your code {'raised' if line else 'led to'} {said}{line}"


def cut_short(error: BaseException) -> str:
    """A crash may have nothing to do with the title of the check that met it."""
    judged = isinstance(error, AssertionError | NotImplementedError)
    return "" if judged else "An error cut this check short. "


def advised(said: str) -> str:
    advice = next((f" {advice}" for sign, advice in ADVICE.items() if re.search(sign, said)), "")
    return f"{said.removesuffix('.')}.{advice}"


def plainly(warning: str) -> str:
    """One of Python's warnings, without the file of ours in which it surfaced."""
    forgotten = re.fullmatch(r"coroutine '(.+)' was never awaited", warning)
    return f"{forgotten[1]}(...) was called without `await`." if forgotten else warning


def frames_of(error: BaseException) -> list[tuple[FrameType, int]]:
    """From the outside in, and on into the error that caused this one."""
    cause = error.__cause__ if isinstance(error, LayerError) else None
    return [*traceback.walk_tb(error.__traceback__), *(frames_of(cause) if cause else [])]


def where(frames: Frames, work: Source) -> str:
    """The innermost line that is the learner's, and the line of theirs that called it."""
    lines = [line if frame.f_code.co_filename == work.path else 0 for frame, line in frames]
    while lines and not lines[-1]:
        lines.pop()
    caller, line = [0, 0, *lines][-2:]
    return quote(work, line) + (quote(work, caller, "called from line") if caller != line else "")


def definition(error: LayerError, work: Source) -> str:
    """The line that defines the layer which the error names."""
    name = str(error).split("`")[1].rpartition(".")[2] if "`" in str(error) else ""
    source = work.text
    found = re.search(rf"(def|class) {re.escape(name)}\b", source)
    return quote(work, source.count("\n", 0, found.start()) + 1) if found else ""


def quote(work: Source, number: int | None, label: str = "line") -> str:
    if not number or number > len(lines := work.text.split("\n")):
        return ""
    return f"\n{label} {number}: {lines[number - 1].strip()[:200]}"


def line_in(message: str) -> int:
    """The number that `quote` has put in a message, or 0."""
    found = re.search(r"\nline (\d+): ", message)
    return int(found[1]) if found else 0


def sent(frames: Frames) -> str:
    for frame, _ in frames:
        if isinstance(request := frame.f_locals.get("request"), Request) and request.text:
            return f'Sent "{request.text[:100]}". '
    return ""
