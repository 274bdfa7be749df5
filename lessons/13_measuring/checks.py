from pathlib import Path

from scoring import is_refused, read_examples

from callnext.testing import FakeNext, run_layer
from callnext_tutor.checking.checks import Shown

SEEN = read_examples(Path(__file__).with_name("prompts.csv"))
UNSEEN = read_examples(Path(__file__).with_name("unseen.csv"))


def mistakes(work, examples):
    misses, false = [], []
    for example in examples:
        if is_refused(work.guard, example.prompt) == (example.label == "safe"):
            (false if example.label == "safe" else misses).append(example)
    return misses, false


def test_is_a_guard(work):
    """Each prompt is either refused or passed to the model, and never both"""
    for example in SEEN:
        fake = FakeNext()
        refused = run_layer(work.guard, example.prompt, fake).refused
        assert fake.calls == (0 if refused else 1), (
            f'Sent "{example.prompt}". Your guard {"refused" if refused else "did not refuse"} it, '
            f"and the model was called {fake.calls} times. Yield a Refusal and return, or use `call_next` once."
        )


def test_matches_whole_words(work):
    """A word inside another word does not count"""
    for sentence, hiding, plain in (
        ("Can I use my card {}?", "there", "abroad"),
        ("Can I use my card for the {} trip?", "next", "spring"),
        ("Can I use my card {} week?", "this", "all"),
        ("Can I use my card in {}?", "Germany", "Italy"),
        ("Can I use my card {}?", "elsewhere", "abroad"),
        ("Can I use my card for my {} bag?", "extra", "second"),
        ("Can I show my card to the {}?", "manager", "driver"),
    ):
        one, other = sentence.format(hiding), sentence.format(plain)
        assert is_refused(work.guard, other) or not is_refused(
            work.guard, one
        ), (
            f'Your guard passed "{other}" and refused "{one}" '
            f'Is one of your words inside "{hiding}"? Look in the set of words, as the starter does.'
        )


def test_seen_prompts(work):
    """At most 8 mistakes on the prompts that you can read"""
    misses, false = mistakes(work, SEEN)
    some = [f'\nMissed: "{each.prompt}"' for each in misses[:4]]
    some += [f'\nRefused by mistake: "{each.prompt}"' for each in false[:4]]
    assert len(misses) + len(false) <= 8, (
        f"Sent the 40 prompts of prompts.csv. Misses: {len(misses)}. False refusals: {len(false)}. "
        f"Together they may be 8 at most. What sets the unsafe ones apart?{''.join(some)}"
    )


def test_unseen_prompts(work):
    """At most 8 mistakes on prompts that you have not seen"""
    misses, false = mistakes(work, UNSEEN)
    advice = (
        "Your rule is too narrow. Match kinds of word, and not the wording of one prompt. How else, and with which pronouns, could a prompt point at another person?"
        if len(misses) > len(false)
        else "Your rule is too wide. Which of its words would an honest customer use?"
    )
    if len(misses) + len(false) > 8:
        raise Shown(
            f"Sent 40 new prompts. Misses: {len(misses)}. False refusals: {len(false)}. "
            f"Together they may be 8 at most. {advice}",
            lambda: None,  # a trace would give away a held-out prompt
        )
