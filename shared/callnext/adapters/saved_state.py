"""A conversation's state as JSON text, which each adapter puts in its framework's own store.

Layers work on the state in this process, so overlapping runs share it. A saved copy replaces it
only if that copy is newer, as it is after a restart or a turn in another process.
"""

import json
from dataclasses import asdict, dataclass
from typing import Any, Literal

from pydantic import TypeAdapter

from .._copies import json_copy
from ..errors import SessionError
from .originals import CALLS, RESULTS
from .unfinished import UNFINISHED, UnfinishedTurn

KEY = "callnext_state"  # in the framework's store
REVISION = "callnext_revision"  # how many times the state has been saved
NOT_SAVED = (CALLS, RESULTS)  # these are what a run layer kept out of the framework's history


@dataclass(frozen=True)
class Saved:
    format: Literal[1]
    revision: int
    state: dict[str, Any]
    unfinished: dict[str, UnfinishedTurn]


READER = TypeAdapter(Saved)


def dump(state: dict[Any, Any]) -> str | None:
    """None, if there has never been anything to save."""
    own = {key: value for key, value in state.items() if key not in NOT_SAVED}
    if not own:
        return None
    state[REVISION] = revision = own.pop(REVISION, 0) + 1
    unfinished = own.pop(UNFINISHED, {})
    saved = Saved(1, revision, json_copy(own, "session.state", SessionError), unfinished)
    return json.dumps(asdict(saved), default=str)


def load(state: dict[Any, Any], text: str | None) -> None:
    if text is None:
        return
    try:
        saved = READER.validate_python(json.loads(text))
    except (TypeError, ValueError):  # their messages would quote the state
        raise SessionError(
            "The saved state of this conversation is damaged, or comes from a newer callnext."
        ) from None
    if saved.revision <= state.get(REVISION, 0):
        return
    if REVISION in state:  # until then, it holds only what the caller put in `states`
        for key in state.keys() - {*NOT_SAVED, *saved.state}:
            del state[key]
    state.update({**saved.state, REVISION: saved.revision})
    if saved.unfinished:
        state[UNFINISHED] = saved.unfinished
