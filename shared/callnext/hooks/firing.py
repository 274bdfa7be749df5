"""Run a list of hooks: in order, under a time limit, and failing closed."""

import asyncio
import inspect
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from .._names import name_of
from .._slips import slip
from .._threads import within
from ..errors import Stop
from ..messages import Message
from ..request import Request
from .context import Context, changes, context_for, lent
from .timing import Deadline, Watch

Hook = Callable[[Context], object]

MAY_CHANGE = {
    "before_loop_begin": ("ctx.loop.messages",),
    "before_model_call": ("ctx.request.messages", "ctx.request.tools"),
}
CLOSING = ("after_loop_complete", "on_error")  # these fire in a stopped run too


def checked(name: str, given: Any) -> tuple[Hook, ...]:
    hooks = tuple(given) if isinstance(given, list | tuple) else (given,)
    for hook in hooks:
        if problem := fault_in(hook):
            raise slip(hook, f"{problem}.", f"{name} hook")
    return hooks


def fault_in(hook: Any) -> str | None:
    """Why this cannot be a hook, if it cannot."""
    if isinstance(hook, type):
        return "is a class. Give an instance of it"
    if not callable(hook):
        return "cannot be called. A hook is a function of one argument, ctx"
    if inspect.isasyncgenfunction(hook) or inspect.isgeneratorfunction(hook):
        return "has a `yield`, so calling it would run nothing. Only a layer yields"
    try:
        inspect.signature(hook).bind("ctx")
    except TypeError:
        return "must take one argument, ctx"
    except ValueError:  # some functions written in C have no signature
        pass
    return None


@dataclass(frozen=True)
class HookList:
    """The hooks that share one of the nine names."""

    name: str
    functions: Sequence[Hook]
    seconds: float | None
    on_error: "HookList | None" = None

    def __str__(self) -> str:
        names = ", ".join(map(name_of, self.functions))
        return f"{self.name}: {names}" if names else "hooks"

    async def fire(self, request: Request, **given: Any) -> Request:
        """The request as the hooks left it. Stop is raised if one of them stopped the run."""
        for hook in self.functions:
            if self.name not in CLOSING:
                request.run.raise_if_stopped()
            deadline = Deadline(request.run, self.seconds)
            ctx = lent(original := context_for(self.name, request, deadline, given))
            try:
                await self.call(hook, ctx, deadline)
                request = self.apply(hook, changes(original, ctx), request)
            except Exception as error:
                error.add_note(f"Raised by the {self.name} hook `{name_of(hook)}`.")
                Watch.of(request.run).failure = error
                if self.on_error and self.name != "on_error":
                    await self.on_error.fire(request, error=error, phase=self.name)
                raise
            if deadline.stopped:
                break
        if self.name not in CLOSING:
            request.run.raise_if_stopped()
        return request

    async def call(self, hook: Hook, ctx: Context, deadline: Deadline) -> None:
        task, returned = asyncio.current_task(), None
        assert task is not None
        cancels = task.cancelling()
        try:
            returned = await within(self.seconds, partial(hook, ctx))
        except Stop as stop:
            deadline.stop(stop.reason)
        except TimeoutError:
            if not deadline.expired:
                raise  # the hook's own, from something that it called
        finally:
            if task.cancelling() > cancels:  # whether or not the hook let the cancellation out
                deadline.until = -math.inf
                raise asyncio.CancelledError
        # A hook that blocks the event loop, or swallows its timeout, comes back as if all was well.
        if deadline.expired:
            problem = f"took longer than its limit of {self.seconds:g} s."
            raise TimeoutError(f"The {self.name} hook `{name_of(hook)}` {problem}")
        deadline.until = math.inf
        # `return False` looks like a verdict. A lambda cannot help having a value, so it may.
        if returned is not None and getattr(hook, "__name__", "") != "<lambda>":
            problem = f"returned {type(returned).__name__}, which would have no effect."
            ways = ["ctx.stop(...)", *(f"{path} = ..." for path in MAY_CHANGE.get(self.name, ()))]
            advice = f"A hook acts through ctx, as in {' or '.join(ways)}"
            raise slip(hook, f"{problem} {advice}", "hook")

    def apply(self, hook: Hook, changed: Iterable[tuple[str, Any]], request: Request) -> Request:
        allowed = MAY_CHANGE.get(self.name, ())
        for path, value in changed:
            if path not in allowed:
                rule = f"may change {' and '.join(allowed)}" if allowed else "may only read it"
                raise slip(hook, f"changed {path}, but {self.name} {rule}.", "hook")
            if not isinstance(value, list | tuple):
                raise slip(hook, f"must leave {path} a list.", "hook")
            if path.endswith("messages") and not all(isinstance(m, Message) for m in value):
                raise slip(hook, f"must put only Message(role, text) in {path}.", "hook")
            change: dict[str, Any] = {path.rpartition(".")[2]: value}
            request = request.replace(**change)
            if path == "ctx.loop.messages":
                request.run.messages = list(value)
        return request
