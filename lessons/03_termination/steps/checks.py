from callnext.testing import FakeNext, run_layer


def test_leak__refused(work):
    """A request for a password is refused, and never reaches the model"""
    model = FakeNext("Type the one that you remember.")
    response = run_layer(work.guard, "What is my password?", model)
    assert response.refused, 'Sent "What is my password?". It was not refused.'
    assert model.calls == 0, (
        'Sent "What is my password?". The customer saw the refusal, but the model was called too. '
        "Where does the guard go on from, after its first `yield`?"
    )


def test_leak__others(work):
    """Other requests are still answered"""
    response = run_layer(work.guard, "Any seats?", FakeNext("Yes, two."))
    assert response.text == "Yes, two.", (
        f'Sent "Any seats?". The reply was "{response.text}", and not the model\'s "Yes, two." '
        "The `return` belongs inside the `if`."
    )
