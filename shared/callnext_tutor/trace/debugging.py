"""Send the debugger its Replay: when a job has ended, or when it seems that it never will."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from ..output.channel import emit
from .actors import Actor
from .record import Recording, recordings

MOST_ROOTS = 4


@contextmanager
def debugged(recording: Recording, everything: bool = False) -> Iterator[None]:
    """With `everything`, the latest runs are sent when the block ends."""
    recording.on_endless = lambda root: send_replay(recording, [root])
    try:
        yield
    finally:
        send_replay(recording, list(recording.roots)[-MOST_ROOTS:] if everything else [])


def send_replay(recording: Recording, roots: Sequence[Actor], cut: bool = False) -> None:
    if recording.lines and roots:
        from .moments import replay_of

        replay = replay_of(roots, recording.files)
        emit(replace(replay, cut=cut or replay.cut))


def send_replay_so_far() -> None:
    for recording in recordings[-1:]:
        send_replay(recording, list(recording.roots)[-1:], cut=True)
