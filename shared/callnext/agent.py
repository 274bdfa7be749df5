"""An agent: a model, its tools, and the layers on its three seams."""

from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from . import chain
from ._copies import copy_of, json_copy
from ._resume import Answers, Resume, checked
from ._settings import Prompt, require_count, require_model, require_seconds, user_messages
from ._slips import listed
from ._streams import close
from .loop import Loop
from .messages import Message, Stopped, Update
from .request import Layer, Next, Request, ToolLayer
from .response import Response, collect
from .run import Run
from .session import Session
from .tools import Tool, as_tools


@dataclass(frozen=True, eq=False)
class Agent:
    """On every seam, the first layer listed is the outermost."""

    model: Next
    _: KW_ONLY
    instructions: str = ""
    tools: Sequence[Tool | Callable[..., Any]] = ()
    middleware: Sequence[Layer] = ()  # around the whole run
    model_middleware: Sequence[Layer] = ()  # around each model call
    tool_middleware: Sequence[ToolLayer] = ()  # around each tool call
    options: Mapping[str, Any] = field(default_factory=dict)  # such as {"temperature": 0}
    name: str = "agent"
    max_iterations: int = 20
    max_reply_tokens: int = Request.max_reply_tokens
    tool_timeout: float | None = 30.0
    _loop: Loop = field(init=False, repr=False)
    _stack: Next = field(init=False, repr=False)

    def __post_init__(self) -> None:
        require_model("An agent's first argument", self.model)
        require_count("max_iterations", self.max_iterations)
        require_count("max_reply_tokens", self.max_reply_tokens)
        require_seconds("tool_timeout", self.tool_timeout, optional=True)
        # Keep tuples, which nobody can add to later. A frozen dataclass sets its fields this way.
        object.__setattr__(self, "tools", as_tools(self.tools))
        object.__setattr__(self, "options", json_copy(dict(self.options), "options"))
        object.__setattr__(self, "middleware", listed(self.middleware, "run"))
        object.__setattr__(self, "model_middleware", listed(self.model_middleware, "model"))
        object.__setattr__(self, "tool_middleware", listed(self.tool_middleware, "tool"))
        loop = Loop(
            self.model_middleware, self.tool_middleware, self.max_iterations, self.tool_timeout
        )
        object.__setattr__(self, "_loop", loop)
        object.__setattr__(self, "_stack", chain.stack(self.middleware, loop))

    def use(self, layer: Layer) -> "Agent":
        """A new agent with one more run layer, inside the ones that are there."""
        return replace(self, middleware=(*self.middleware, layer))

    async def run(self, prompt: Prompt, *, session: Session | None = None) -> Response:
        """The streamed run, collected."""
        run, sent = Run(), user_messages(prompt)
        return await collect(self._turn(self._stack, sent, session or Session(), run), run)

    def stream(
        self, prompt: Prompt, *, session: Session | None = None
    ) -> AsyncGenerator[Update, None]:
        """The run's updates as they come. To leave early, use `contextlib.aclosing`."""
        return self._turn(self._stack, user_messages(prompt), session or Session(), Run())

    async def resume(self, session: Session, answers: Answers) -> Response:
        """Answer calls in `session.pending`, as in {call.id: True}, and go on from there."""
        run, stack = Run(), chain.stack(self.middleware, Resume(self._loop, checked(answers)))
        return await collect(self._turn(stack, [], session, run), run)

    def resume_stream(self, session: Session, answers: Answers) -> AsyncGenerator[Update, None]:
        stack = chain.stack(self.middleware, Resume(self._loop, checked(answers)))
        return self._turn(stack, [], session, Run())

    async def _turn(
        self, stack: Next, sent: list[Message], session: Session, run: Run
    ) -> AsyncGenerator[Update, None]:
        turn = session.turns.begin(sent, run, session)
        system = [Message("system", self.instructions)] if self.instructions else []
        run.agent_name, run.instructions = self.name, self.instructions
        run.messages = [*system, *session.turns.history(session.messages), *sent]
        messages, tools, options = tuple(run.messages), as_tools(self.tools), copy_of(self.options)
        updates = stack(
            Request(messages, tools, self.model, None, session, run, self.max_reply_tokens, options)
        )
        try:
            async for update in updates:
                turn.saw(update)
                yield update
            if run.stop_reason is not None and not turn.told_of_stop:  # a layer swallowed it
                yield Stopped(run.stop_reason)
        except Exception:
            turn.keep_text = False
            raise
        finally:
            try:
                await close([updates])
            finally:
                session.turns.end(turn, session)
