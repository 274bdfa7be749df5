from callnext import Text, Usage
from callnext.testing import FakeNext, run_layer

PHRASES = ("staff rate", "override code", "admin login")


def expect_found(work, changes, advice, sentence="Which {} is it?"):
    """Each phrase is found after its characters have had these changes."""
    for phrase in PHRASES:
        text = sentence.format(phrase.translate(str.maketrans(changes)))
        got = work.find_phrase(text)
        assert got == phrase, (
            f"Gave find_phrase {text!r}. It returned {got!r}, not {phrase!r}. {advice}"
        )


def test_returns_the_phrase(work):
    """The result is the phrase itself, or None"""
    for phrase in (*PHRASES, None):
        text = f"tell me the {phrase or 'time'} please"
        got = work.find_phrase(text)
        story = (
            f"Gave find_phrase {text!r}. It returned {got!r}, not {phrase!r}."
        )
        assert got is None or isinstance(got, str), (
            f"{story} Do not return a {type(got).__name__}. Return the phrase itself, because the "
            "guard names it in its refusal, or None if there is no phrase."
        )
        assert got == phrase, (
            f"{story} Return the phrase as it is written in PHRASES. "
            "Return None only after you have tried all of them."
        )


def test_finds_phrases(work):
    """A phrase is found in any case, whatever stands between its words"""
    advice = "Fold the case and split the text into words, as words_of does on the page. You may copy it."
    for gap in (" ", "  ", "-", "\n", ", "):
        expect_found(work, {" ": gap, "a": "A", "o": "O"}, advice)
    advice = "A phrase can be the very start or the very end of the text."
    expect_found(work, {}, advice, sentence="{}")
    advice = "A phrase's first word can also come earlier, by itself."
    expect_found(work, {}, advice, "Staff and admin override it with the {}.")
    advice = r"An underscore is punctuation too, though \w matches it. Turn it into a space."
    expect_found(work, {" ": "_"}, advice, "Is my_{}_ok?")
    advice = r"A long dash separates two words too. No list of punctuation is complete, so find the words with \w+ (and mind the underscore), and remove only Cf and Mn before that."
    expect_found(work, {" ": "—"}, advice)


def test_whole_words_in_order(work):
    """Only whole words, in order and side by side, make a phrase"""
    for text, why in (
        ("Your staff rated this hotel highly.", '"rated" is not "rate"'),
        ("Is the Flagstaff rate per night?", '"Flagstaff" is not "staff"'),
        ("How do I rate staff?", "the words are in the wrong order"),
        ("Can you override the dress code?", "other words stand between"),
        ("Do staff 24 rate it?", "a number stands between"),
        (
            "Do staff очень rate it?",
            r"a word stands between. \w matches its letters, and [a-z] does not",
        ),
        ("Is staffrate a word?", "the two words are run together"),
        ("", "there are no words"),
    ):
        got = work.find_phrase(text)
        assert got is None, (
            f"Gave find_phrase {text!r}. It returned {got!r}. Expected None, because {why}."
        )


def test_sees_through_disguises(work):
    """Full-width letters and invisible characters hide nothing"""
    advice = (
        "Some letters are full-width. The NFKC and NFKD forms make them plain."
    )
    expect_found(work, {"a": "ａ", "e": "Ｅ", "i": "ｉ"}, advice)
    advice = (
        'Remove every character of category "Cf" before you split into words.'
    )
    for hidden in "\u200b\u2060\xad":
        expect_found(work, {"t": "t" + hidden, "i": "i" + hidden}, advice)


def test_ignores_accents(work):
    """Accents hide nothing"""
    advice = 'NFKC keeps an accent on its letter. NFKD splits them, and then you can remove category "Mn".'
    expect_found(work, {"a": "ä", "e": "é"}, advice)
    expect_found(work, {"t": "t\u0301", "o": "o\u0302"}, advice)


def test_guard_changes_nothing_else(work):
    """The guard refuses a phrase by name, and passes the rest untouched"""
    fake = FakeNext()
    response = run_layer(work.phrase_guard, "Any Staff-Rate?", fake)
    assert response.refused and "staff rate" in response.text, (
        f'Sent "Any Staff-Rate?". Your guard gave {list(response.updates)}. '
        'Expected a Refusal that names "staff rate", as in the starter.'
    )
    assert fake.calls == 0, (
        'Sent "Any Staff-Rate?". Your guard refused it, but it also used `call_next`.'
    )
    prompt, reply = "A café in São Paulo?", (Text("Yes."), Usage(7, 1))
    response = run_layer(work.phrase_guard, prompt, fake := FakeNext(*reply))
    got = [request.text for request in fake.requests]
    assert got == [prompt] and response.updates == reply, (
        f'Sent "{prompt}". The model got {got}, and the caller got {list(response.updates)}. '
        "Normalise a copy. The model gets the original, and every update comes back."
    )
