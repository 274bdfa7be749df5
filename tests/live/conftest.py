from pathlib import Path

import pytest

from callnext.models import LiveModel
from callnext_tutor.play.models import live_if_asked


@pytest.fixture(autouse=True)
def live():
    """The live model. Every test here is skipped without AF_LIVE=1, in the shell or in `.env`."""
    model = live_if_asked(Path(__file__).parents[2])
    if model is None:
        pytest.skip("needs AF_LIVE=1")
    if not isinstance(model, LiveModel):
        pytest.exit(model.problem, returncode=1)
    return model
