"""A small agent runtime: a layer decides whether, and with what, to call the next one.

Read it in this order: messages, request, chain, loop, agent. A file whose name starts with an
underscore holds details that you can skip.
"""

from typing import TYPE_CHECKING, Any

from ._names import label_of, name_of
from .agent import Agent
from .chain import compose, compose_tools
from .errors import LayerError, ModelError, SessionError, Stop, ToolError
from .messages import (
    Message,
    Refusal,
    Stopped,
    Text,
    ToolCall,
    ToolResult,
    Update,
    Updates,
    Usage,
)
from .request import Layer, Next, Request, ToolLayer, ToolNext, ToolRequest
from .response import Response, collect
from .run import Run
from .session import Session
from .tools import Tool
from .usage import estimate_tokens

if TYPE_CHECKING:
    from .config import load_hooks
    from .hooks import Hooks

__all__ = [
    "Agent",
    "Hooks",
    "Layer",
    "LayerError",
    "Message",
    "ModelError",
    "Next",
    "Refusal",
    "Request",
    "Response",
    "Run",
    "Session",
    "SessionError",
    "Stop",
    "Stopped",
    "Text",
    "Tool",
    "ToolCall",
    "ToolError",
    "ToolLayer",
    "ToolNext",
    "ToolRequest",
    "ToolResult",
    "Update",
    "Updates",
    "Usage",
    "collect",
    "compose",
    "compose_tools",
    "estimate_tokens",
    "label_of",
    "load_hooks",
    "name_of",
]


def __getattr__(name: str) -> Any:
    """Hooks are built on the core, so they load only when asked for."""
    from importlib import import_module

    if module := {"Hooks": ".hooks", "load_hooks": ".config"}.get(name):
        return getattr(import_module(module, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
