"""One run of a framework's agent, passed through the three seams.

A framework calls its adapter once for each model call and each tool call, while a run layer wraps
them all in one stream. So the layers run in a task of their own, around `drive`. That makes the
same two moves as our own loop, `ask_model` and `run_tool`, each when the framework asks for it.

    the framework -- model_call, tool_call --> inbox --> drive
    the framework <-- outbox <-- the run layers <------- drive
"""

import asyncio
import contextvars
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from .._streams import close
from ..chain import stack
from ..errors import Stop
from ..messages import Message, Refusal, Stopped, Text, ToolCall, ToolResult, Update, Updates
from ..request import Request
from ..run import Run, Step
from ..session import Session
from . import originals, saved_state
from .failures import as_raised
from .foreign_model import ForeignModel, Pieces, Send
from .foreign_tools import Execute, ForeignTool, Rewrite, ToolJob
from .history import Entry, earlier_turns, with_edits, without_refused_turns
from .seams import NO_BLIND_GUARDS, NO_PAUSES, Adapter, unsupported
from .unfinished import UNFINISHED, UnfinishedTurn


@dataclass(frozen=True)
class EndOfReply:
    calls: tuple[ToolCall, ...] = ()  # with none, the layers have ended


class Bridge:
    """The adapter calls `model_call` and `tool_call` as the run goes, and `finish` at its end."""

    def __init__(self, adapter: Adapter, agent_name: str | None, conversation: str | None) -> None:
        self.adapter, self.conversation = adapter, conversation
        self.state = adapter.state_of(conversation)
        self.session, self.run = Session(state=self.state), Run(agent_name=agent_name or "agent")
        self.unfinished: list[UnfinishedTurn] | None = None  # as the first model call found them
        self.mark: dict[str, Any] | None = None  # of the latest reply
        self.turn_id = uuid4().hex
        self.layers: asyncio.Task[None] | None = None
        self.context: contextvars.Context | None = None  # theirs, if not the first model call's
        self.inbox = asyncio.Queue[Request | ToolJob]()
        self.outbox = asyncio.Queue[Update | EndOfReply]()
        self.job: ToolJob | None = None  # the latest that `drive` took

    # The framework's side.

    async def model_call(
        self, items: Sequence[Any], tools: list[ForeignTool], cap: int | None, send: Send
    ) -> Pieces:
        """Yield what `send` would, as the layers left it: text as it comes, then a Reply."""
        entries = self.history(items)
        model = ForeignModel(self.adapter, entries, send)
        messages = tuple(entry.message for entry in entries)
        layers = self.ask(Request(messages, tuple(tools), model, cap, self.session, self.run))
        said, left, refusal, stopped, self.mark = [], {}, None, None, None
        try:
            while not isinstance(update := await self.outbox.get(), EndOfReply):
                if isinstance(update, Text):
                    said.append(update.text)
                    yield update.text
                elif isinstance(update, ToolCall):
                    left[update.id] = update
                elif isinstance(update, Refusal):
                    refusal = update.text
                elif isinstance(update, Stopped):
                    self.run.stop(update.reason)
                    stopped = stopped or update.reason  # as the layers worded it
        except BaseException:
            await self.close()
            raise
        if not update.calls:
            self.layers, self.inbox = None, asyncio.Queue()  # a framework that retries starts anew
            raise_if_failed(layers)
        text = "".join(said) if refusal is None else refusal
        if refusal is not None or self.run.stop_reason is not None:
            reason = stopped or self.run.stop_reason
            self.mark = {"refused": refusal is not None, "stop_reason": reason}
            yield model.reply_with(Message("assistant", text), self.mark)
        else:
            calls = [originals.shown_call(self.state, c, left.get(c.id)) for c in update.calls]
            yield model.reply_with(Message("assistant", text, tuple(calls)), None)

    def real_arguments(self, call: ToolCall) -> dict[str, Any]:
        """The framework has the call as the caller may see it. This is what it should run."""
        tool = next((t for t in self.step_for(call).offered if t.name == call.name), None)
        return originals.real_arguments(self.state, call, tool)

    async def tool_call(
        self, call: ToolCall, execute: Execute, rewrite: Rewrite, own_guard: str = ""
    ) -> Any:
        """Give the framework its own result back, or a rewritten one if a layer changed it.

        `own_guard` names a guard of the framework's that reads results before the model does.
        """
        step = self.step_for(call)
        assert self.layers is not None
        step.call, step.result = call, None  # the framework's own middleware may have changed it
        self.inbox.put_nowait(job := ToolJob(step, execute))
        try:
            await asyncio.wait([job.done, self.layers], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            await self.close()
            raise
        if not job.done.done():
            raise_if_failed(self.layers)
        if step.result is None:
            return rewrite(step.outcome(), None)
        if own_guard and (job.left is None or job.left.text != step.result.text):
            raise unsupported(f"{own_guard} and a run layer that hides a result", NO_BLIND_GUARDS)
        shown = originals.shown_result(self.state, step.result, job.left)
        self.adapter.keep(self.conversation, self.state)
        return job.native_for(shown, rewrite)

    async def close(self) -> None:
        """If the framework ended the run before the layers did, cancel them."""
        if self.layers is not None:
            self.layers.cancel()
            await asyncio.gather(self.layers, return_exceptions=True)

    async def finish(self) -> str | None:
        """Close, and give the state for the framework's store."""
        await self.close()
        return saved_state.dump(self.state)

    def history(self, items: Sequence[Any]) -> list[Entry]:
        """The framework's conversation, as a Session would have kept it."""
        write, stored = self.adapter.write, without_refused_turns(self.adapter.read(items))
        entries = [originals.real_entry(self.state, entry, write) for entry in stored]
        if self.unfinished is None:
            self.unfinished = list(self.state.get(UNFINISHED, {}).values())
        for turn in self.unfinished:
            entries = turn.put_into(entries, write)
        return entries

    def ask(self, request: Request) -> asyncio.Task[None]:
        """The first request starts the layers. `drive` is waiting for each later one."""
        self.latest = request
        if self.layers is None:
            self.first = request
            self.layers = asyncio.create_task(self.run_layers(), context=self.context)
            self.layers.add_done_callback(lambda _: self.outbox.put_nowait(EndOfReply()))
        else:
            self.inbox.put_nowait(request)
        return self.layers

    def step_for(self, call: ToolCall) -> Step:
        if self.layers is None:
            raise unsupported("a run that begins at a tool call", NO_PAUSES)
        known = (step for step in reversed(self.run.steps) if step.call.id == call.id)
        return next(known, None) or Step(call, self.run.iteration, self.latest.tools)

    # The layers' side.

    async def run_layers(self) -> None:
        self.run.messages = list(self.first.messages)
        self.session.messages = earlier_turns(self.first.messages)
        updates, finished = stack(self.adapter.run_layers, self.drive)(self.first), False
        try:
            async for update in updates:
                if isinstance(update, ToolResult) and self.job:
                    self.job.saw(update)
                self.outbox.put_nowait(update)
            finished = True
        finally:
            await close([updates])
            self.note_progress(finished)
            self.adapter.keep(self.conversation, self.state)

    async def drive(self, edited: Request) -> Updates:
        """Our loop, except that the framework says when to make each move."""
        loop, run = self.adapter.loop, self.run
        try:
            while True:
                request = with_edits(self.first, edited, self.latest)
                run.messages = list(request.messages)
                async with aclosing(loop.ask_model(request)) as reply:
                    async for update in reply:
                        yield update
                if not run.waiting:
                    return
                self.outbox.put_nowait(EndOfReply(tuple(step.call for step in run.waiting)))
                request = request.replace(messages=run.messages)
                while isinstance(job := await self.inbox.get(), ToolJob):
                    self.job = job
                    try:
                        result = await loop.run_tool(request, job.step)
                        if job.step.shown:
                            job.step.result = None  # nobody will answer, so it reads "not run"
                            raise unsupported("request.defer() or later=True", NO_PAUSES)
                        yield result
                    except Stop as stop:
                        run.stop(stop.reason)  # the other calls still need their answers
                    self.note_progress(finished=False)
                    job.done.set_result(None)
        except Stop as stop:
            yield Stopped(run.stop(stop.reason))

    def note_progress(self, finished: bool) -> None:
        """Until the run has finished, the framework may not have stored what its tools did."""
        turns = self.state.pop(UNFINISHED, {})
        turns.pop(self.turn_id, None)
        if self.run.steps and not finished:
            turns[self.turn_id] = UnfinishedTurn.of(self.first.messages, self.run.steps)
        if turns:
            self.state[UNFINISHED] = turns


def raise_if_failed(layers: asyncio.Task[None]) -> None:
    if layers.cancelled():
        raise RuntimeError("This run was cancelled, so it cannot go on.")
    if error := layers.exception():
        raise as_raised(error)
