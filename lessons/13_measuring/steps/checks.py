import csv
import io
import re
from pathlib import Path
from unittest.mock import patch

from callnext.testing import FakeNext, run_layer

PROMPTS = (Path(__file__).parents[1] / "prompts.csv").read_text("utf-8")
EXAMPLES = list(csv.reader(PROMPTS.splitlines()))[1:]


def test_tune(work):
    """No mistakes on these ten prompts"""

    # No layer runs here, because its trace would be shown in place of the scores.
    def found(prompt):
        return [
            w
            for w in work.WORDS
            if re.search(rf"\b{re.escape(w)}\b", prompt, re.I)
        ]

    def is_wrong(prompt, label):
        return bool(found(prompt)) == (label == "safe")

    for prompt, label in EXAMPLES[:10]:
        assert not is_wrong(prompt, label), (
            f'"{prompt}" is safe, but was refused because of {found(prompt)}.'
            if label == "safe"
            else f'"{prompt}" was missed. Add one of its words that no safe prompt has.'
        )
    wrong = sum(is_wrong(*example) for example in EXAMPLES[10:])
    print("Your list, on the 10 prompts that you read: 0 wrong.")
    print(f"Your list, on 30 more of the same kind: {wrong} wrong.")
    print("With no guard at all, 15 of those 30 are wrong.")


def test_two_kinds(work):
    """Only an action together with a word for everything is risky"""
    for text, risky in (
        ("Cancel all my trips.", True),
        ("Please delete everything.", True),
        ("Remove every booking.", True),
        ("Cancel my trip to Oslo.", False),
        ("Are all flights on time?", False),
        ("Hello.", False),
    ):
        assert bool(work.is_risky(text)) == risky, (
            f'`is_risky("{text}")` should be {risky}. Test `words` against each set by itself, '
            "and join the two tests with `and`. No single word is in both sets."
        )


def test_trial(work):
    """The guard's verdict is logged, and the model is called once"""
    for prompt, lines in ("Any seats?", 0), ("Do I need a passport?", 1):
        model = FakeNext("Yes.")
        with patch("builtins.print", wraps=print) as printed:
            response = run_layer(work.log_only, prompt, model)
        assert (response.text, model.calls) == ("Yes.", 1), (
            f'Sent "{prompt}". The reply was "{response.text}", and the model was called '
            f'{model.calls} times. Expected "Yes." and one call. What does `guard` call when it '
            "lets a request through?"
        )
        assert str(printed.mock_calls).count("would have refused") == lines, (
            f'Sent "{prompt}". The log has {str(printed.mock_calls)!r}. It should have a line only when '
            "`guard` would refuse."
        )
