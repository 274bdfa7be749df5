from callnext import Text, Usage
from callnext.testing import FakeNext, run_layer


def test_passes_everything_on(layer):
    reply = (Text("Two "), Text("seats."))
    response = run_layer(layer, "Any seats?", FakeNext(*reply))
    assert response.updates == reply
