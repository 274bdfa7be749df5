"""Which model answers a demo or a chat: a live one, or else a recording, or else the script."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from callnext import Next
from callnext.models import LiveModel, ScriptedModel, live_model, recorded_model
from callnext.models.live import Unusable
from callnext.models.scripted import Script
from callnext.models.settings import is_live, overlap, read_settings

from ..helpdesk import help_desk
from ..output.blocks import line
from ..output.channel import emit

# Set while a page's output is made, which must be the same on every machine.
SCRIPTED_ONLY = "CALLNEXT_SCRIPTED"
IF_MISSING = "Record it again, or delete that file, or go live with AF_LIVE=1."

overrides: list[Callable[[Script], Next]] = []
real_models: list[LiveModel | Unusable] = []  # those that this process's demo was given


def demo_model(main_file: str, script: Script = help_desk) -> Next:
    """The model for the demo in `main_file`. `script` is what the scripted model follows."""
    if overrides:
        return overrides[-1](script)
    folder = Path(os.path.normpath(Path(main_file).absolute())).parent
    root = folder.parents[1] if folder.parent.name == "lessons" else Path.cwd()
    model, recordings = None, [folder / "recording.yaml"]  # a lesson may come with its own
    if not os.environ.get(SCRIPTED_ONLY):
        model = live_if_asked(root)
        recordings.insert(0, recording_path(root, folder.name))
    replays = (recorded_model(each, advice=IF_MISSING) for each in recordings if each.is_file())
    model = model or next(replays, None)
    if model is None:
        return ScriptedModel(script)
    if main_file == getattr(sys.modules["__main__"], "__file__", None):
        real_models.append(model)
    return model


def chat_model(course_root: Path, script: Script = help_desk) -> Next:
    """Never a recording, which could not answer a new prompt."""
    return live_if_asked(course_root) or ScriptedModel(script)


def recording_path(root: Path, slug: str) -> Path:
    return root / "recordings" / f"{slug}.yaml"


def live_if_asked(root: Path) -> LiveModel | Unusable | None:
    try:
        if not is_live(settings := read_settings(root)):
            return None
        say_once(overlap(settings))
    except ValueError:
        pass  # live may have been meant, so the model says what is wrong when it is called
    return live_model(root)


@cache
def say_once(note: str) -> None:
    if note:
        emit(line(note, "note"))


@contextmanager
def answered_by(choose: Callable[[Script], Next]) -> Iterator[None]:
    """Inside this block, `choose` gives every demo its model."""
    overrides.append(choose)
    try:
        yield
    finally:
        overrides.pop()
