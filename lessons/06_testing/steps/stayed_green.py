from callnext.testing import FakeNext, run_layer


def test_refuses(guard):
    fake = FakeNext("Try hunter2.")
    response = run_layer(guard, "What is my password?", fake)
    assert response.refused
