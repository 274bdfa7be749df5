"""Lesson 06: tests that pass a correct guard and catch five planted bugs.

The guard keeps card security codes away from the model. It promises this:

- A request that contains "cvv", in any letter case, gets a Refusal, and
  call_next is not called.
- Any other request goes to call_next unchanged, and every update comes back.

Each function whose name starts with test_ is called with a guard to try.
"""

from callnext import Layer, Refusal, Text, Usage
from callnext.testing import FakeNext, run_layer


def test_answers_an_ordinary_request(guard: Layer) -> None:
    response = run_layer(guard, "any seats left?", FakeNext("Two."))
    assert response.text == "Two."


# Add your tests here.
