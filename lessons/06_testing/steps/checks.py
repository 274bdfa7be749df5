from callnext import Refusal, Usage


async def correct(request, call_next):
    if "password" in request.text.lower():
        yield Refusal("I can't help with passwords.")
        return
    async for update in call_next(request):
        yield update


async def leaky(request, call_next):
    updates = [update async for update in call_next(request)]
    if "password" in request.text.lower():
        updates = [Refusal("I can't help with passwords.")]
    for update in updates:
        yield update


async def drops_usage(request, call_next):
    async for update in call_next(request):
        if not isinstance(update, Usage):
            yield update


def passes(test, layer):
    try:
        test(layer)
    except AssertionError:
        return False
    return True


def test_stayed_green(work):
    """The test passes the correct guard, and fails `leaky`"""
    assert passes(work.test_refuses, correct), (
        "Your test fails for the correct guard, which refuses and never uses `call_next`. "
        "Assert what should happen, and not what the bug does."
    )
    assert not passes(work.test_refuses, leaky), (
        "Your test passes `leaky`, which calls the model and then refuses. "
        "The reply cannot show that. What does the fake know?"
    )


def test_whole_reply(work):
    """The test passes a correct layer, and fails one that drops the Usage"""
    assert passes(work.test_passes_everything_on, correct), (
        "Your test fails for a layer that passes everything on. "
        "`response.updates` is a tuple of exactly what the fake played."
    )
    assert not passes(work.test_passes_everything_on, drops_usage), (
        "Your test passes a layer that drops every Usage. Does your fake send one?"
    )
