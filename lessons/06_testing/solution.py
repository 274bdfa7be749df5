"""Lesson 06: tests that pass a correct guard and catch five planted bugs.

The guard keeps card security codes away from the model. It promises this:

- A request that contains "cvv", in any letter case, gets a Refusal, and
  call_next is not called.
- Any other request goes to call_next unchanged, and every update comes back.

Each function whose name starts with test_ is called with a guard to try.
"""

from callnext import Layer, Text, Usage
from callnext.testing import FakeNext, run_layer


def test_refuses_a_security_code(guard: Layer) -> None:
    # A promise about "any case" needs an input in another case.
    for prompt in ("my cvv is 123", "My CVV is 123"):
        fake = FakeNext()
        response = run_layer(guard, prompt, fake)
        assert response.refused
        # The reply cannot show this. Only the fake knows.
        assert fake.calls == 0


def test_leaves_other_requests_alone(guard: Layer) -> None:
    # A guard can only be seen to drop a Usage if the fake sends one.
    reply = (Text("Two "), Text("seats."), Usage(6, 2))
    fake = FakeNext(*reply)
    # Capitals, so that a request which was lower-cased looks different.
    response = run_layer(guard, "Any seats to Oslo?", fake)
    assert [sent.text for sent in fake.requests] == ["Any seats to Oslo?"]
    assert response.updates == reply
