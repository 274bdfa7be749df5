import asyncio
from types import SimpleNamespace

from callnext import Message
from callnext.testing import FakeNext
from callnext_tutor.checking.checks import Shown
from callnext_tutor.demo import say

REFUSAL = "Sorry, I cannot help with that."


def test_stored(work):
    """A refused message is never sent, and the others are"""
    history, model = [], FakeNext("Yes.")
    for prompt in ("Any seats?", "My password is hunter2.", "Is it raining?"):
        asyncio.run(work.turn(history, prompt, model))
    sent = [[each.text for each in call.messages] for call in model.requests]
    expected = [["Any seats?"], ["Any seats?", "Yes.", "Is it raining?"]]
    if sent != expected:
        raise Shown(
            "Sent three turns, with a password in the second. The model should be sent the other "
            "two. Store a message after the guard has allowed it, and before the call.",
            lambda: [say(f"The model was sent {each}") for each in sent],
        )


def result_for(work, prompt):
    """As in Agent Framework, `call_next` sets the result, and a returned value is ignored."""
    context = SimpleNamespace(messages=[Message("user", prompt)], result=None)

    async def call_next():
        context.result = "The model's answer."

    asyncio.run(work.guard(context, call_next))
    return context.result


def test_context__refused(work):
    """A request for a password gets the refusal"""
    result = result_for(work, "My password?")
    advice = (
        "The framework ignores what a middleware returns. Assign to `context.result`."
        if result is None
        else "Setting a result does not end the function, and `call_next` overwrites it."
    )
    assert result == REFUSAL, (
        f'Sent "My password?". `context.result` was {result!r}, and should be "{REFUSAL}" {advice}'
    )


def test_context__others(work):
    """Other requests reach the model"""
    assert result_for(work, "Any seats?") == "The model's answer.", (
        'Sent "Any seats?". It did not get the model\'s answer. Keep `await call_next()`.'
    )
