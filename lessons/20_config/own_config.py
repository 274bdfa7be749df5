"""Load the string CONFIG as if it were a file beside the learner's own."""

import tempfile
from contextlib import chdir
from pathlib import Path

from callnext import Hooks, load_hooks
from callnext.config import ConfigError
from callnext_tutor.checking.work import Work
from callnext_tutor.course.errors import TutorError


def hooks_of(work: Work, file: str = "20_config.py") -> Hooks:
    # The file borrows the learner's functions, so errors quote their lines.
    stand_in = (
        f"import sys; vars().update(vars(sys.modules[{work.__name__!r}]))"
    )
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path(file).write_text(stand_in, "utf-8")
        Path("CONFIG").write_text(str(work.CONFIG), "utf-8")
        try:
            return load_hooks("CONFIG")
        except ConfigError as error:
            problem = str(error).replace(str(Path.cwd()), ".")
    raise BadConfig(f"Your config did not load. {problem}")


class BadConfig(AssertionError, TutorError):
    """A failure in a check, and a plain message in a chat."""
