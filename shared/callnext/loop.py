"""The agent loop: ask the model, run the tools that it asks for, and go round again."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from functools import partial

from . import chain
from ._streams import close
from ._tool_calls import call_tool, parsed_request, to_its_end
from .errors import Stop
from .messages import Message, Refusal, Stopped, Text, ToolCall, ToolResult, Update
from .request import Layer, Request, ToolLayer
from .run import WAITING, Step
from .usage import call_model


class Loop:
    """The innermost `call_next` of the run seam. It holds the model seam and the tool seam."""

    def __init__(
        self,
        model_layers: Sequence[Layer],
        tool_layers: Sequence[ToolLayer],
        max_iterations: int,
        tool_timeout: float | None,
    ) -> None:
        self.model_seam = chain.stack(model_layers, call_model)
        self.tool_seam = chain.stack_tools(tool_layers, partial(call_tool, seconds=tool_timeout))
        self.max_iterations, self.tool_timeout = max_iterations, tool_timeout

    async def __call__(self, request: Request) -> AsyncGenerator[Update, None]:
        run = request.run
        run.messages = list(request.messages)
        try:
            while run.iteration < self.max_iterations:
                async with aclosing(self.ask_model(request)) as reply:
                    async for update in reply:
                        yield update
                if not run.waiting:  # the model asked for no tool, so that was its answer
                    return
                request = request.replace(messages=run.messages)
                for step in run.waiting:
                    yield await self.run_tool(request, step)
                if any(step.is_pending for step in run.waiting):
                    raise Stop(WAITING)
                request = request.replace(messages=run.messages)
            raise Stop(f"reached the limit of {self.max_iterations} iterations")
        except Stop as stop:
            yield Stopped(run.stop(stop.reason))

    async def ask_model(self, request: Request) -> AsyncGenerator[Update, None]:
        """Pass one reply on. Each tool call in it becomes a step of the run."""
        run = request.run
        run.begin_iteration()
        text, calls, refused = [], [], False
        reply = self.model_seam(request)
        try:
            async for update in reply:
                if isinstance(update, Text):
                    text.append(update.text)
                    yield update
                elif isinstance(update, ToolCall):
                    calls.append(update)  # held until the end, so that a broken reply runs nothing
                elif isinstance(update, Stopped):
                    run.stop(update.reason)
                else:
                    refused = refused or isinstance(update, Refusal)
                    yield update
        finally:
            await close([reply])
        run.raise_if_stopped()
        if not refused:
            run.messages.append(Message("assistant", "".join(text), tuple(calls)))
            run.add_steps(calls, request.tools)
            for call in calls:
                yield call

    async def run_tool(self, request: Request, step: Step) -> ToolResult:
        """Send one call through the tool seam, and add its result to the conversation."""

        async def answer() -> ToolResult:
            request.run.raise_if_stopped()
            sent = parsed_request(request, step)  # or the error result, for a call that is wrong
            result = sent if isinstance(sent, ToolResult) else await self.tool_seam(sent)
            step.result = step.answered_by(result)
            request.run.messages.append(Message.of(step.result))
            return step.result

        return await to_its_end(answer(), step, self.tool_timeout)
