"""An input guard, a redactor and a tool allow-list, in Pydantic AI's own idiom."""

import re
from contextlib import asynccontextmanager
from copy import deepcopy

from pydantic_ai import Agent
from pydantic_ai.capabilities import Hooks
from pydantic_ai.exceptions import SkipToolExecution
from pydantic_ai.models import CompletedStreamedResponse
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_core import to_jsonable_python

BLOCKED = re.compile(r"\b(password|credentials)\b", re.IGNORECASE)


class Refused(Exception):
    """Catch it and show its text. The run has no result, so no history gets the message."""


async def input_guard(ctx):
    if BLOCKED.search(str(ctx.prompt)):
        raise Refused("Sorry, I cannot help with that.")


EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(\.[\w-]{1,63})+")


def hide(value):
    if isinstance(value, dict):
        return {hide(key): hide(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [hide(item) for item in value]
    return EMAIL.sub("[EMAIL]", value) if isinstance(value, str) else value


def hide_in(message):
    for part in message.parts:
        if part.part_kind == "tool-return":  # it can be any object
            part.content = hide(to_jsonable_python(part.content))
        elif part.part_kind in ("user-prompt", "retry-prompt", "text"):
            part.content = hide(part.content)
    return message


class Redactor(WrapperModel):
    """Not a hook, because `after_model_request` runs when the raw text has been streamed."""

    async def request(self, messages, *settings):
        hidden = [hide_in(message) for message in deepcopy(messages)]
        return hide_in(await super().request(hidden, *settings))

    @asynccontextmanager
    async def request_stream(self, messages, settings, parameters, run_context=None):
        reply = await self.request(messages, settings, parameters)
        yield CompletedStreamedResponse(
            reply, model_request_parameters=parameters, replay_events=True
        )


def allow_list(*names):
    async def allow(ctx, *, call, tool_def, args):
        if call.tool_name not in names:
            raise SkipToolExecution("This tool is not allowed.")
        return args

    return allow


def build_agent(model, tools):
    hooks = Hooks(before_run=input_guard, before_tool_execute=allow_list("get_weather"))
    return Agent(Redactor(model), tools=tools, capabilities=[hooks])
