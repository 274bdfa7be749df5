"""`make day` scores a stack or replays one case, and `make rules` helps."""

from capstone.day import play
from capstone.rules import TABLES, draw_table
from capstone.scorecard import draw_advice, draw_scorecard, replay
from capstone.traffic import DEFAULT_SEED, traffic

from callnext_tutor.checking.work import Work
from callnext_tutor.course.errors import TutorError
from callnext_tutor.demo import heading


def day(work: Work, seed: str = "", case: int | None = None) -> bool:
    seed = seed or DEFAULT_SEED
    if case is None:
        played = play(work.stack, seed)
        heading(f"Your stack, seed {seed}")
        draw_scorecard(played)
        draw_advice(played)
        return played.passed
    if not 1 <= case <= (cases := len(traffic(seed))):
        raise TutorError(
            f"There is no case {case}. A day has cases 1 to {cases}."
        )
    return not replay(work.stack, seed, case).findings


def rules() -> None:
    for title in TABLES:
        draw_table(title)
