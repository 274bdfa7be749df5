from callnext import Text, Usage
from callnext.testing import FakeNext, run_layer


def test_airport(work):
    """The model is sent "Lisbon" in place of "LIS" """
    for prompt in ("Weather in LIS?", "Two seats to LIS"):
        run_layer(work.airport, prompt, model := FakeNext("One moment."))
        got = [request.text for request in model.requests]
        assert got == [prompt.replace("LIS", "Lisbon")], (
            f'Sent "{prompt}". The model got {got}. '
            "`request.replace` returns a copy. What becomes of that copy?"
        )


def test_lost_usage(work):
    """The text is in small letters, and the Usage arrives"""
    model = FakeNext("GOOD ", "NEWS", Usage(5, 2))
    got = list(run_layer(work.quiet, "Hi", model).updates)
    assert got == [Text("good "), Text("news"), Usage(5, 2)], (
        f'Sent "Hi". The model gave two Texts and a Usage, and the customer got {got}. '
        "Yield a new Text for each Text, and every other update as it is."
    )
