import json
import random
import re
import string

import pytest

from callnext.pii import Match, StreamRedactor, find_pii, mask, mask_in_steps, merge, redact, scan
from callnext.pii.scanning import OVERLAP, STRETCH

MOST_HELD = 4100
BODY = "a1B2c3D4e5F6g7H8i9J0"
VALUES = [
    "kim.lee@example.org",
    "ren\\u00e9e@m\\u00fcnchen.de",
    "4111 1111 1111 1111",
    "3714-496353-98431",
    "4111111111111111",
    "GB82 WEST 1234 5698 7654 32",
    "mt84 malt 0110 0001 2345 mtlc ast0 01s",
    "123-45-6789",
    "(415) 555-0132",
    "+44 20 7946 0958 ext. 12",
    "192.0.2.1",
    "2001:db8::7",
    f"sk-proj-{BODY}",
]


def random_text(size, seed=0):
    return "".join(random.Random(seed).choices(string.ascii_letters + string.digits + "+/", k=size))


def pem(lines):
    body = "".join(random_text(64, line) + "\n" for line in range(lines))
    return "-----{0} RSA {2} KEY-----\n{3}QQ==\n-----{1} RSA {2} KEY-----".format(
        "BEGIN", "END", "PRIVATE", body
    )


def streamed(text, sizes, **options):
    stream, shown, at, chance = StreamRedactor(**options), [], 0, random.Random(len(text))
    while at < len(text):
        size = chance.choice(sizes)
        shown.append(stream.feed(text[at : at + size]))
        at += size
    return "".join(shown) + stream.flush()


def every_way(text, **options):
    [result] = {streamed(text, sizes, **options) for sizes in ([1], [3, 17, 400], [10**6])}
    return result


def cut_off(text, **options):
    stream = StreamRedactor(**options)
    return stream.feed(text) + stream.cut()


def names(text):
    return [("name", *found.span()) for found in re.finditer(r"\bKim Lee\b|<[^>]{98}>", text)]


@pytest.mark.parametrize("unit", ["1 0 ", "a", "7", "x.", "@", "\\", "GB82 ", "-----BEGIN "])
@pytest.mark.parametrize("find", [None, names])
def test_what_is_held_has_a_bound(unit, find):
    stream, behind = StreamRedactor(find), 0
    for _ in range(100):
        behind += 100 * len(unit) - len(stream.feed(unit * 100))
        assert 0 <= behind <= MOST_HELD


@pytest.mark.parametrize("value", VALUES)
def test_no_value_leaks_where_a_release_is_forced(value):
    marker = redact(value)
    for edge in (STRETCH - OVERLAP, STRETCH - OVERLAP + 150, STRETCH):
        for inside in range(0, len(value) + 1, 2):
            setting = "," * (edge - inside) + "{}" + "," * STRETCH
            text = setting.format(value)
            assert redact(text) == streamed(text, [500]) == setting.format(marker)


@pytest.mark.parametrize("size", [1300, 1850, 1990, 2000, 9000])
def test_a_long_key_is_hidden_to_its_end(size):
    body = random_text(size).replace("+", "-").replace("/", "_")
    for lead, key in (("", f"sk-{body}"), ("token=", body), ("", f"eyJ{BODY}.eyJ{body}.{BODY}")):
        text = f"Use {lead}{key} and write to kim@example.org"
        assert redact(text) == every_way(text) == f"Use {lead}[API_KEY] and write to [EMAIL]"
        assert find_pii(text)[0] == Match("api_key", len(f"Use {lead}"), len(f"Use {lead}{key}"))


@pytest.mark.parametrize("lines", [1, 26, 28, 29, 30, 50, 100])
def test_a_private_key_is_hidden_whole(lines):
    key = pem(lines)
    for setting in (
        lambda key: f"Here it is:\n{key}\nKeep it safe.",
        lambda key: json.dumps({"key": key + "\n", "id": 7}),
        lambda key: json.dumps(key.splitlines(), indent=2),
        lambda key: "key: |\r\n    " + key.replace("\n", "\r\n    "),
    ):
        assert redact(setting(key)) == every_way(setting(key)) == setting("[SECRET]")
    half = json.dumps({"key": key[:-40], "id": 7})
    assert redact(half) == every_way(half) == '{"key": "[SECRET]", "id": 7}'


def test_scan_takes_short_steps():
    text = "1 0 " * 5000 + pem(100) + " kim@example.org " * 1000
    steps = list(scan(text))
    assert len(steps) >= len(text) / STRETCH
    assert [match.kind for step in steps for match in step] == ["secret"] + ["email"] * 1000
    pieces = list(mask_in_steps(text, find_pii(text)))
    assert len(pieces) > 1000 and "".join(pieces) == redact(text)


@pytest.mark.parametrize("lines", range(0, 500, 23))
def test_a_table_and_a_key_are_found_on_any_line_of_a_long_document(lines):
    prose = "One, two | three\n\n" * lines
    text = f"{prose}name,phone\n" + "Kim,5550132\n" * 200 + f"\n{prose}{pem(40)}\n{prose}"
    assert [match.kind for match in find_pii(text)] == ["phone"] * 200 + ["secret"]
    assert streamed(text, [700]) == redact(text)


PIECES = [
    *VALUES,
    *' \n,;"[]{}:\\-.',
    *[
        "phones: ",
        "name,phone\n",
        "4155550132",
        "Kim Lee",
        "order ",
        "token=",
        " is ",
        "...",
        "\\n",
    ],
    *["1 0 " * 300, "x" * 900, random_text(1500), pem(3), pem(40)[:-50], "4155550132, " * 60],
    *['{"phone": ', "db://kim:pw@host/", "hello there ", "SSN for the account: ", "123456789"],
]


@pytest.mark.parametrize("seed", range(40))
def test_long_mixed_texts_are_the_same_however_they_are_cut(seed):
    text = "".join(random.Random(seed).choices(PIECES, k=40))
    assert streamed(text, [1, 2, 5, 30]) == streamed(text, [700, 3000]) == redact(text)
    both = mask(text, merge(find_pii(text), names(text)))
    assert streamed(text, [1, 9, 300], find=names) == both


def test_your_own_values_are_hidden_as_well():
    longest = "<" + "word " * 19 + "abc>"
    for lead in range(0, 160, 7):
        text = "." * lead + f" Kim Lee@example.org, Kim Leeds, {longest} and Kim Lee"
        assert every_way(text, find=names) == "." * lead + " [NAME], Kim Leeds, [NAME] and [NAME]"


def test_your_own_finder_is_not_run_for_each_chunk():
    seen = []
    streamed("word " * 200, [1], find=lambda text: seen.append(text) or [])
    assert len(seen) <= 20


def test_a_finder_that_matches_everything_does_not_hold_everything():
    stream = StreamRedactor(lambda text: [("all", 0, len(text))])
    assert "".join(stream.feed("word ") for _ in range(MOST_HELD // 5)) == "[ALL]"
    assert stream.flush() == ""


def test_a_marker_chooses_the_replacement():
    def marker(kind, value):
        return value if value == "desk@example.org" else f'<"{kind}" {len(value)}>'

    text = json.dumps({"to": "desk@example.org", "cc": "é@example.org", "phone": 4155550132})
    result = mask(text, find_pii(text), marker)
    assert result == every_way(text, marker=marker)
    assert json.loads(result) == {
        "to": "desk@example.org", "cc": '<"email" 18>', "phone": '<"phone" 10>',
    }  # fmt: skip


@pytest.mark.parametrize("value", VALUES)
def test_no_beginning_of_a_value_is_released_at_a_cut(value):
    # Letters alone say nothing yet: a word may become an address, and "GB" is a country.
    first = value.index("@") if "@" in value else re.search(r"[\d-]", value).start()
    for size in range(first + 1, len(value) + 1):
        assert re.fullmatch(r"It is (\[[A-Z_]+\][ .)ext]*)?", cut_off(f"It is {value[:size]}")), (
            size
        )


@pytest.mark.parametrize(
    ("lead", "secret"),
    [("api_key=", "abcdef" + BODY), ("Bearer ", BODY), ("db://kim:", "hunter2@"), ("", pem(2))],
)
def test_no_beginning_of_a_secret_is_released_at_a_cut(lead, secret):
    for size in range(1, len(secret) + 1):
        shown = cut_off(lead + secret[:size]).replace("[SECRET]", "").replace("[API_KEY]", "")
        assert lead.startswith(shown) or re.fullmatch(r"-[A-Z -]*", shown), size


@pytest.mark.parametrize(
    "text",
    ["the hotel is ni", "Bye.", "the key is under", "2 rooms", "in the US", "BK-123456", "12. "],
)
def test_ordinary_last_words_are_released_at_a_cut(text):
    stream = StreamRedactor()
    shown = stream.feed(text)
    assert not stream.in_a_value()
    assert shown + stream.cut() == text


def test_nothing_that_was_dropped_comes_back():
    stream = StreamRedactor()
    assert stream.feed("Pay 4111 1111") == "Pay "
    assert stream.in_a_value()
    assert stream.cut() + stream.flush() == ""
    assert stream.feed("Sorry, kim@example.org") + stream.flush() == "Sorry, [EMAIL]"


def test_with_your_own_finder_a_cut_drops_all_that_could_begin_a_value():
    text = "Kim Lee " + "and so on " * 30 + "Kim Le"
    assert cut_off(text, find=names) == text[:-100].replace("Kim Lee", "[NAME]")


@pytest.mark.parametrize("dots", ["...", "…"])
@pytest.mark.parametrize(
    ("half", "marker"),
    [
        ("4111 1111 1111 111", "[CARD]"),
        ("411111111111111", "[CARD]"),
        ("GB82 WEST 1234 5698 7654 3", "[IBAN]"),
        ("123-45-678", "[SSN]"),
        ("(415) 555-013", "[PHONE]"),
        ("kim@exam", "[EMAIL]"),
        ("3.14159265358979", "3.14159265358979"),
        ("2021 2022 2023", "2021 2022 2023"),
    ],
)
def test_half_a_value_before_dots_is_hidden(half, marker, dots):
    text = f"It is {half}{dots} [truncated]"
    assert redact(text) == every_way(text) == f"It is {marker}{dots} [truncated]"
