"""The hardened built-ins. Each holds configuration only, so one serves any number of runs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .budget import token_budget as token_budget
    from .call_limit import limit_tool_calls as limit_tool_calls
    from .compaction import compact as compact
    from .deadline import timeout as timeout
    from .judging import judge as judge
    from .length import limit_input as limit_input
    from .length import truncate as truncate
    from .policy import require_approval as require_approval
    from .policy import tool_policy as tool_policy
    from .recovery import fallback as fallback
    from .recovery import retry as retry
    from .redact import redact_input as redact_input
    from .redact import redact_output as redact_output
    from .spans import traced as traced
    from .words import block_words as block_words

HOMES = {
    "block_words": "words",
    "limit_input": "length",
    "truncate": "length",
    "redact_input": "redact",
    "redact_output": "redact",
    "judge": "judging",
    "tool_policy": "policy",
    "require_approval": "policy",
    "limit_tool_calls": "call_limit",
    "token_budget": "budget",
    "compact": "compaction",
    "retry": "recovery",
    "fallback": "recovery",
    "timeout": "deadline",
    "traced": "spans",
}
__all__ = list(HOMES)


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(name)
    return getattr(import_module(f".{HOMES[name]}", __name__), name)
