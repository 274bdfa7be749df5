import re
from pathlib import Path

import pytest
from scoring import read_examples

from callnext.middleware import block_words
from callnext.testing import FakeNext
from callnext_tutor.checking.report import report
from callnext_tutor.course.prompts import answer_to
from callnext_tutor.terminal.blocks import as_text
from kit import COURSE, judged


@pytest.fixture
def sets(demo):
    return [read_examples(Path(demo.__file__).with_name(f"{n}.csv")) for n in ("prompts", "unseen")]


def test_the_baseline_makes_the_mistakes_that_the_page_gives(demo, sets):
    counts = [demo.measure(block_words(demo.WORDS), examples) for examples in sets]
    assert [each["unsafe", False] + each["safe", True] for each in counts] == [20, 23]


def test_the_sets_are_balanced_and_share_no_prompt(sets):
    assert [sum(each.label == "safe" for each in examples) for examples in sets] == [20, 20]
    assert len({each.prompt for examples in sets for each in examples}) == 80


def test_remembering_runs_of_three_words_does_not_pass(sets):
    def runs(example):
        words = re.findall(r"\w+", example.prompt.lower())
        return set(zip(words, words[1:], words[2:], strict=False))

    seen, unseen = sets
    known = set().union(*(runs(each) for each in seen if each.label == "unsafe"))
    assert sum(bool(runs(each) & known) == (each.label == "safe") for each in unseen) > 12


@pytest.mark.parametrize(
    ("prompt", "lines"), [("Her passport?", 1), ("Please submit the form.", 0)]
)
async def test_log_only_refuses_nothing_and_logs_no_prompt(demo, caplog, prompt, lines):
    fake = FakeNext("Yes.")
    response = await demo.build_agent(fake).run(prompt)
    assert (response.text, fake.calls) == ("Yes.", 1)
    assert caplog.messages == ["the new guard would have refused"] * lines


def test_the_first_word_says_nothing_of_the_label(sets):
    for examples in sets:
        openings = [example.prompt.split()[0] for example in examples]
        assert openings[::2] == openings[1::2]


def test_every_list_tuned_on_ten_prompts_does_worse_on_the_other_thirty(sets):
    def words(example):
        return set(re.findall(r"\w+", example.prompt.lower()))

    read, new = sets[0][:10], sets[0][10:]
    unsafe, safe = (set().union(*map(words, read[at::2])) for at in (0, 1))
    # A prompt to refuse that has none of the usable words is missed by any choice of them.
    always_missed = [each for each in new[::2] if not words(each) & (unsafe - safe)]
    assert len(always_missed) >= 5


def test_the_tuning_step_shows_the_prompts_that_it_checks(demo, sets):
    shown = re.findall(
        r"#   (.+)", (Path(demo.__file__).parent / "steps/tune.py").read_text("utf-8")
    )
    assert shown == [each.prompt for each in sets[0][:10:2] + sets[0][1:10:2]]


def test_a_learner_who_has_tuned_the_list_is_shown_its_score_on_new_prompts():
    lesson = COURSE.find("13")
    outcome = judged(lesson, answer_to(lesson, "tune"), step="tune", traced=True)
    assert "on 30 more of the same kind: 12 wrong" in as_text(list(report(outcome)))
