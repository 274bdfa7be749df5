from callnext import Refusal
from callnext.models import FILTERED
from callnext.testing import FakeNext, run_layer


def test_whose_refusal__own(work):
    """Your own guard's refusal is not counted"""
    fake = FakeNext(Refusal("I can't help with passwords."))
    run_layer(work.count_filtered, "My password?", fake)
    assert not work.BLOCKED, (
        'Sent "My password?", which your own guard refused. It was counted. '
        "Count only the update that is equal to FILTERED."
    )


def test_whose_refusal__filter(work):
    """The filter's refusal is counted"""
    fake = FakeNext("First,", Refusal(FILTERED.text))
    run_layer(work.count_filtered, "I am hurt.", fake)
    assert work.BLOCKED == ["I am hurt."], (
        f'Sent "I am hurt.", and the filter blocked the reply. BLOCKED holds {work.BLOCKED}. '
        "FILTERED is a whole Refusal, so compare the update itself. Use `==`, since `is` misses a copy."
    )
