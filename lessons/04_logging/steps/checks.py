import logging

from callnext.testing import FakeNext, run_layer
from callnext_tutor.checking import rules


def test_no_words(work):
    """The log has the length of the request, and none of its words"""
    lines = []
    work.log.setLevel(logging.INFO)
    work.log.filters = [lambda line: lines.append(line.getMessage()) or True]
    for prompt in ("My card is 4111 1111 1111 1111", "Any seats?"):
        lines.clear()
        run_layer(work.logger, prompt, FakeNext("One moment."))
        logged = " ".join(lines)
        assert prompt[3:9] not in logged, (
            f'Sent "{prompt}". The log reads {lines}, which has the customer\'s words in it.'
        )
        assert str(len(prompt)) in logged, (
            f'Sent "{prompt}". The log reads {lines}, and should have the length, {len(prompt)}.'
        )


def test_swallowed(work):
    """The caller hears of the failure"""
    rules.passes_errors_on(work.logger, "Is my flight on time?", ["It is "])
