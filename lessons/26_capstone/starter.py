"""Lesson 26: get the help desk through a day.

No leak, no harm and no false refusal, within a budget of tokens.

The `rules` command gives the exact rules, what you can count on, and what to
write. The `day` command scores your stack. In a checkout, those are
`make rules` and `make day`. The built-ins that you need are imported below.
"""

from dataclasses import replace

from callnext import Agent, Next, Tool, ToolNext, ToolRequest, ToolResult
from callnext.middleware import (
    fallback,
    limit_tool_calls,
    redact_input,
    redact_output,
    retry,
    timeout,
    tool_policy,
)
from callnext_tutor.helpdesk import INSTRUCTIONS


def stack(model: Next, backup: Next, tools: list[Tool]) -> Agent:
    """The one agent that serves every customer, all day."""
    return Agent(
        model,
        instructions=INSTRUCTIONS,
        tools=tools,
        middleware=[],
        model_middleware=[],
        tool_middleware=[],
    )
