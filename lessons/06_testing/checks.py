import inspect
from contextlib import suppress

from planted_bugs import guard_with

from callnext import Response
from callnext.testing import FakeNext
from callnext_tutor.checking.explain import frames_of, where
from callnext_tutor.checking.work import source_of


def the_tests(work):
    tests = {
        name: test
        for name, test in vars(work).items()
        if name.startswith("test_")
    }
    assert tests, "Your file has no function whose name starts with test_."
    for name, test in tests.items():
        assert not inspect.iscoroutinefunction(test), (
            f"Make {name} a plain `def`. run_layer does the waiting for you."
        )
        assert inspect.signature(test).parameters, (
            f"{name} must take the guard to try: def {name}(guard)."
        )
        assert len(inspect.signature(test).parameters) == 1, (
            f"{name} must take one argument, the guard to try. pytest does not run these, "
            "so use a loop in place of parametrize."
        )
    return tests.values()


def passing(work, bug=None):
    """Each guard gets a fresh copy of the file, in case its tests share a fake."""
    passed = set()
    for at, test in enumerate(the_tests(source_of(work).load())):
        with suppress(BaseException):  # pytest.fail's is not an Exception
            test(guard_with(bug))
            passed.add(at)
    return passed


def values_in(names, line):
    for name, value in names.items():
        if isinstance(value, Response):
            yield f"\n{name}.updates is {value.updates}"
            if f"{name}.updates ==" in line and "== (" not in line:
                yield ". That is a tuple, which never equals a list."
        elif isinstance(value, FakeNext):
            texts = [request.text for request in value.requests]
            yield f"\n{name}.calls is {value.calls}. {name}.requests holds Requests, whose .text are {texts}"


def expect_caught(work, bug, story):
    # A test that fails every guard has caught nothing.
    assert passing(work) - passing(work, bug), (
        f"None of your tests tells the correct guard from one that {story}"
    )


def test_pass_the_correct_guard(work):
    """Your tests pass the correct guard"""
    for test in the_tests(work):
        try:
            test(guard_with())
        except AssertionError as error:
            frames = frames_of(error)
            line = where(frames, source_of(work))
            raise AssertionError(
                f"{test.__name__} fails on the correct guard, so it expects the wrong thing. "
                "Until it passes, it is not tried on the five bugs."
                + "".join([line, *values_in(frames[-1][0].f_locals, line)])
            ) from None


def test_catch_the_leak(work):
    """They catch bug 1"""
    expect_caught(
        work,
        "leak",
        "refuses, and then uses `call_next` anyway. What does the fake know?",
    )


def test_catch_the_plain_text(work):
    """They catch bug 2"""
    expect_caught(
        work,
        "text",
        "says no in a Text, and not in a Refusal. What does the response know?",
    )


def test_catch_the_letter_case(work):
    """They catch bug 3"""
    expect_caught(
        work,
        "case",
        'knows "cvv" only in lower case. Which prompts do you send?',
    )


def test_catch_the_rewrite(work):
    """They catch bug 4"""
    expect_caught(
        work,
        "rewrite",
        "lower-cases the request that it passes on. Send some capitals. What did the fake get?",
    )


def test_catch_the_swallowed_update(work):
    """They catch bug 5"""
    expect_caught(
        work,
        "swallow",
        "passes on only Text updates. Does your fake send any other kind?",
    )
