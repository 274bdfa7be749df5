"""Where a LangChain thread keeps the layers' state.

It has a checkpoint namespace of its own. A field of the graph's state would be streamed to the
caller, and would not be written when a run fails.
"""

import re
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver, empty_checkpoint

from .saved_state import KEY


def store_of(graph: Any, given: dict[str, Any]) -> tuple[Any, Any]:
    """The run's checkpointer, or None, and the place in it. A subgraph uses its parent's."""
    saver = graph.checkpointer is not False and given.get(
        "__pregel_checkpointer", graph.checkpointer
    )
    if not isinstance(saver, BaseCheckpointSaver) or given.get("thread_id") is None:
        return None, None
    path = re.sub(r":[^|]*", "", given.get("checkpoint_ns", ""))  # less the ids of its tasks
    place = {"thread_id": str(given["thread_id"]), "checkpoint_ns": f"{KEY}/{path}"}
    return saver, {"configurable": place}


def text_in(checkpoint: Any) -> str | None:
    return checkpoint["channel_values"][KEY] if checkpoint else None


def checkpoint_of(text: str) -> tuple[Any, Any, Any]:
    """The arguments of a checkpointer's `put`, after the place."""
    checkpoint = empty_checkpoint()
    checkpoint["channel_values"][KEY] = text
    checkpoint["channel_versions"][KEY] = checkpoint["id"]
    return checkpoint, {"source": "update", "step": -1}, checkpoint["channel_versions"]
