"""One run of a framework's agent, passed through the three seams.

A framework calls its adapter once for each model call and each tool call, while a run layer wraps
them all in one stream. So the layers run in a task of their own. Their innermost next takes each
step with our Loop, and between steps it waits to hear what the framework wants done.
"""

import asyncio
import contextvars
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Any

from pydantic_core import to_jsonable_python

from .._streams import close
from ..chain import stack
from ..errors import Stop
from ..messages import Message, Refusal, Stopped, Text, ToolCall, ToolResult, Update, Updates
from ..request import Next, Request
from ..run import Run, Step
from ..session import Session
from .foreign import ForeignModel, ForeignTool, Pieces, Send, Transient, not_called, with_function
from .history import edited_again, without_refused_turns
from .seams import NO_PAUSES, Adapter, unsupported

Execute = Callable[[dict[str, Any]], Coroutine[Any, Any, tuple[ToolResult, Any]]]


@dataclass
class ToolJob:
    step: Step
    done: asyncio.Future[None] = field(default_factory=asyncio.Future)


class Bridge:
    """The adapter calls `model_call` and `tool_call` as the run goes, and `close` at its end."""

    def __init__(self, adapter: Adapter, agent_name: str | None, conversation: str | None) -> None:
        self.adapter, self.conversation = adapter, conversation
        self.session = Session(state=adapter.state_of(conversation))
        self.run = Run(agent_name=agent_name or "agent")
        self.layers: asyncio.Task[None] | None = None
        self.context: contextvars.Context | None = None  # theirs, if not the first model call's
        self.inbox = asyncio.Queue[Request | ToolJob]()
        # What left the outermost layer, then the calls to run, or () when the layers have ended.
        self.outbox = asyncio.Queue[Update | tuple[ToolCall, ...]]()

    # The framework's side.

    async def model_call(
        self, items: Sequence[Any], tools: list[ForeignTool], cap: int | None, send: Send
    ) -> Pieces:
        """Yield what `send` would, as the layers left it: text as it comes, then a Reply."""
        entries = without_refused_turns(self.adapter.read(items))
        model = ForeignModel(self.adapter, entries, send)
        messages = tuple(entry.message for entry in entries)
        request = Request(messages, tuple(tools), model, cap, self.session, self.run)
        if self.layers is None:
            self.first = self.latest = request
            self.layers = asyncio.create_task(self.run_layers(), context=self.context)
            self.layers.add_done_callback(lambda _: self.outbox.put_nowait(()))
        else:
            self.inbox.put_nowait(request)
        said, refusal = [], None
        try:
            while not isinstance(update := await self.outbox.get(), tuple):
                if isinstance(update, Text):
                    said.append(update.text)
                    yield update.text
                elif isinstance(update, Refusal):
                    refusal = update.text
                elif isinstance(update, Stopped):
                    self.run.stop(update.reason)
        except BaseException:
            await self.close()
            raise
        calls, mark = update, None
        if not calls:
            ended, self.layers = self.layers, None  # a framework that retries starts them again
            self.inbox = asyncio.Queue()
            raise_if_failed(ended)
        if refusal is not None or self.run.stop_reason is not None:
            calls, mark = (), {"refused": refusal is not None, "stop_reason": self.run.stop_reason}
        text = "".join(said) if refusal is None else refusal
        yield model.reply_with(Message("assistant", text, calls), mark)

    async def tool_call(
        self, call: ToolCall, execute: Execute, rewrite: Callable[[ToolResult, Any], Any]
    ) -> Any:
        """`execute(arguments)` runs the tool, and gives a result for layers and the framework's.

        The framework gets its own result or exception back, unless a layer changed the result.
        Then `rewrite` makes one, keeping what is not text in the one that it is given.
        """
        if self.layers is None:
            raise unsupported("a run that begins at a tool call", NO_PAUSES)
        ran, native, context = None, None, contextvars.copy_context()

        async def function(**arguments: Any) -> ToolResult:
            nonlocal ran, native
            # The framework parses them too, so it gets what the model wrote if that still stands.
            tool = next(tool for tool in step.offered if tool.name == call.name)
            untouched = arguments == tool.parse(call.arguments)
            given = call.arguments if untouched else to_jsonable_python(arguments)
            ran, native = None, None
            ran, native = await asyncio.create_task(execute(given), context=context)
            return ran

        known = (each for each in reversed(self.run.steps) if each.call.id == call.id)
        step = next(known, None) or Step(call, self.run.iteration, self.latest.tools)
        step.call, step.result = call, None  # the framework's own middleware may have changed it
        step.offered = tuple(
            with_function(tool, function if tool.name == call.name else not_called)
            for tool in step.offered
        )
        self.inbox.put_nowait(job := ToolJob(step))
        try:
            await asyncio.wait([job.done, self.layers], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            await self.close()
            raise
        if not job.done.done():
            raise_if_failed(self.layers)
        result = step.outcome()
        if ran is not None and (result.text, result.status) == (ran.text, ran.status):
            return native
        if result.error is not None and step.started:
            raise result.error
        return rewrite(result, native if result.status == "ok" else None)

    async def close(self) -> None:
        """If the framework ended the run before the layers did, cancel them."""
        if self.layers is not None:
            self.layers.cancel()
            await asyncio.gather(self.layers, return_exceptions=True)

    # The layers' side.

    async def run_layers(self) -> None:
        self.run.messages = list(self.first.messages)
        earlier = dropwhile(lambda message: message.role == "user", self.first.messages[::-1])
        self.session.messages = [each for each in earlier if each.role != "system"][::-1]
        layers = [*self.adapter.run_layers, self.drive]
        updates = stack(layers, self.adapter.loop.ask_model)(self.first)
        try:
            async for update in updates:
                self.outbox.put_nowait(update)
        finally:
            await close([updates])
            self.adapter.keep(self.conversation, self.session.state)

    async def drive(self, edited: Request, ask_model: Next) -> Updates:
        """Our loop's two moves, each made when the framework asks for it."""
        while True:
            request = self.with_edits(edited)
            self.run.messages = list(request.messages)
            async for update in ask_model(request):
                yield update
            if not self.run.waiting:
                return
            self.outbox.put_nowait(tuple(step.call for step in self.run.waiting))
            request = request.replace(messages=self.run.messages)
            while isinstance(job := await self.inbox.get(), ToolJob):
                if result := await self.run_tool(request, job):
                    yield result
            self.latest = job

    def with_edits(self, edited: Request) -> Request:
        """The framework's latest request, changed as the run layers changed its first one."""
        first, latest = self.first, self.latest
        if latest is first:
            return edited
        removed = {tool.name for tool in first.tools} - {tool.name for tool in edited.tools}
        settings = {
            name: getattr(edited, name)
            for name in ("model", "max_output_tokens", "session")
            if getattr(edited, name) != getattr(first, name)
        }
        return latest.replace(
            messages=edited_again(first.messages, edited.messages, latest.messages),
            tools=[tool for tool in latest.tools if tool.name not in removed],
            **settings,
        )

    async def run_tool(self, request: Request, job: ToolJob) -> ToolResult | None:
        try:
            await self.adapter.loop.run_tool(request, job.step)
        except Stop as stop:
            self.run.stop(stop.reason)  # the next model call ends the run, and asks no model
        job.done.set_result(None)
        return job.step.result


def raise_if_failed(layers: asyncio.Task[None]) -> None:
    if layers.cancelled():
        raise RuntimeError("This run was cancelled, so it cannot go on.")
    if error := layers.exception():
        raise error.__cause__ if isinstance(error, Transient) and error.__cause__ else error
