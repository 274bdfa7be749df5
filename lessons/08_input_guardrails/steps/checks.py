def test_accents(work):
    """Accents go, and so do the other disguises"""
    accent = 'It takes both changes: "NFKD" splits the accent off, and "Mn" drops it.'
    others = 'Use a form with a K in it, and go on dropping "Cf".'
    for text, advice in (("Pässword", accent), ("ｐａｓｓ\u200bword", others)):
        got = work.plain(text)
        assert got == "password", (
            f"Gave `plain` {text!r}. It returned {got!r}, not 'password'. {advice}"
        )


def test_phrase__whole(work):
    """A part of a word is not a match"""
    for text in ("a gift cardigan", "my regift card"):
        assert not work.has_phrase(text.split(), "gift card"), (
            f'`has_phrase` found "gift card" in "{text}". '
            "What stands on each side of a whole word?"
        )


def test_phrase__found(work):
    """The phrase is found, also at the start and the end"""
    for text in ("a gift card please", "gift card please", "a gift card"):
        assert work.has_phrase(text.split(), "gift card"), (
            f'`has_phrase` did not find "gift card" in "{text}". '
            "In `joined`, the first word has no space before it, and the last has none after it."
        )
