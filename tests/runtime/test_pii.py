import json
import random
import re
import string

import phonenumbers
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum import luhn

from callnext.pii import Match, StreamRedactor, find_pii, mask, merge, redact

# Keys are put together here, so that no secret scanner takes them for real ones.
BODY = "a1B2c3D4e5F6g7H8i9J0"
VALUES = {
    "email": """kim@example.org | KIM.LEE+trips@mail.example.co.uk | o'brien@example.ie
        | josé@exämple.de | иван@пример.рф | kim%40example.org | ｋｉｍ＠example.org""",
    "card": """4111111111111111 | 4111 1111 1111 1111 | 4111-1111-1111-1111 | 3714 496353 98431
        | 2223003122003222 | 3056 930902 5904 | 4222222222222 | 501800000009 | 122000000000003
        | 6205 5000 0000 0000 004 | 4111\u00a01111\u00a01111\u00a01111""",
    "phone": """(415) 555-0132 | 415.555.0132 | 1-800-555-0199 | 415-555-0132 ext. 12 | 555-0132
        | +1 (415) 555-0132x7 | 001-415-555-0132 | +44 (0)20 7946 0958 | 020 7946 0958
        | 07700900123 | 0044 20 7946 0958 | 06.39.98.12.34 | 030 / 231 256-78 | (0 30) 23 12 56
        | (+30) 210 123 4567 | (02) 5550 1234 | (11) 96123-4567 | 8 (912) 345-67-89 | 612 34 56 78
        | 81234 56789 | 131 2345 6789 | 32 12 34 56 | ０９０－１２３４－５６７８ | ٠١٠٠١٢٣٤٥٦٧""",
    "iban": """GB82WEST12345698765432 | GB82 WEST 1234 5698 7654 32 | gb82 west 1234 5698 7654 32
        | DE 89 37040044 0532013000 | NO93-8601-1117-947 | BE68 5390 0754 7034
        | MT84 MALT 0110 0001 2345 MTLC AST0 01S | IR062960000000100324200001""",
    "ssn": "123-45-6789 | 123 45 6789 | 078-05-1120",
    "ip": """192.0.2.1 | 192.168.001.010 | 2001:db8::7 | ::ffff:192.0.2.1 | fe80::1
        | 2001:0DB8:0000:0000:0000:FF00:0042:8329""",
    "api_key": f"""sk-proj-{BODY} | sk_live_{BODY} | ghp_{BODY} | xoxb-12-{BODY} | AIza{BODY}
        | AKIA{BODY[:16].upper()} | eyJ{BODY}.eyJ{BODY}.{BODY}""",
}
CASES = [(kind, value.strip()) for kind, values in VALUES.items() for value in values.split("|")]
SETTINGS = [
    "{}",
    "Here it is: {}. Thanks.",
    '{{"note": "first\\n{}\\nlast"}}',
    "请用{}谢谢",
    "On 2024-05-01 {} 09:30",
    "7,{},2024",
]
LABELLED = [
    ("Call me on 4155550132", "Call me on [PHONE]"),
    ("my number is 61234567.", "my number is [PHONE]."),
    ('{"phoneNumber": 4155550132}', '{"phoneNumber": "[PHONE]"}'),
    ("电话13123456789。", "电话[PHONE]。"),
    ("Mob-8123456789", "Mob-[PHONE]"),
    ("4155550132 (mobile)", "[PHONE] (mobile)"),
    ("The phone for this booking is 415-555-0132", "The phone for this booking is [PHONE]"),
    ("Confirm my booking on 020 7946 0958", "Confirm my booking on [PHONE]"),
    ("Phone number for the booking: 415-555-0132", "Phone number for the booking: [PHONE]"),
    ("Mobile (for order BK-12): 4155550132", "Mobile (for order BK-12): [PHONE]"),
    (
        "The phone I gave you for my stay is 4155550132",
        "The phone I gave you for my stay is [PHONE]",
    ),
    ("phone_for_booking=4155550132", "phone_for_booking=[PHONE]"),
    ("My SSN for the account: 123-45-6789", "My SSN for the account: [SSN]"),
    ("SSN / tax ID: 123456789", "SSN / tax ID: [SSN]"),
    ("IP address of the account: 192.0.2.1", "IP address of the account: [IP]"),
    ("The card used for this order: 501800000009", "The card used for this order: [CARD]"),
    ("My card is 4111 1111 1111 1112", "My card is [CARD]"),
    ("IBAN: GB83WEST12345698765432", "IBAN: [IBAN]"),
    ("Call 512 768 1024", "Call [PHONE]"),
    ("postgres://admin:hunter2@db.internal/x", "postgres://admin:[SECRET]@db.internal/x"),
    ("redis://:p@ss€😀w0rd!@localhost:6379", "redis://:[SECRET]@localhost:6379"),
    ("amqp://kim:a/b#c@192.0.2.1/", "amqp://kim:[SECRET]@[IP]/"),
    ("smtp://kim@example.org:1234@mail.example.org", "smtp://[EMAIL]:[SECRET]@mail.example.org"),
    ("https://example.org:8080/?to=kim@example.org", "https://example.org:8080/?to=[EMAIL]"),
    ("kim@example.org.pdf kim@example.org:hunter2", "[EMAIL].pdf [EMAIL]:hunter2"),
    ("SSN: 123456789", "SSN: [SSN]"),
    (f"api_key={BODY}", "api_key=[API_KEY]"),
    (f"Authorization: Bearer {BODY}", "Authorization: Bearer [API_KEY]"),
]
NEIGHBOURS = [
    ("4111 1111 1111 1111 12/27 123", "[CARD] 12/27 123"),
    ("2024 4111 1111 1111 1111 5555 5555 5555 4444", "2024 [CARD] [CARD]"),
    ("4111 1111-1111  1111", "[CARD]"),
    ("+14155550132,25 and +44 20 7946 0958 €50", "[PHONE],25 and [PHONE] €50"),
    ("12 501800000009 7", "12 [CARD] 7"),
    ("Room 12 415-555-0132 415-555-0133 24 hours", "Room 12 [PHONE] [PHONE] 24 hours"),
    ("020 7946 0958 020 7946 0959 12 people", "[PHONE] [PHONE] 12 people"),
    ("+33 6 39 98 12 34 2 times", "[PHONE] 2 times"),
    ("+1 415 555 0132 +1 415 555 0133 2024", "[PHONE] [PHONE] 2024"),
    ("BE68 5390 0754 7034 1000 euros", "[IBAN] 1000 euros"),
    ("12 123-45-6789 34", "12 [SSN] 34"),
    ("1 192.0.2.1:8080 [2001:db8::7]:443", "1 [IP]:8080 [[IP]]:443"),
    ("'kim@example.org',lee@example.org", "'[EMAIL]',[EMAIL]"),
]
HARMLESS = [
    "Please submit the form.",
    "2024-05-01T12:30:45.123456+01:00, 01.05.2024 14.30, 1/5/24 9:30-17:00, 01-05-24 12.30",
    "Open 0900-1700, 09.00-12.00 13.00-17.00, in 2019-2024 and 1939 - 1945",
    "€1 234 567,89, 1.234.567,89 EUR, $1,234,567.89, 234 567 890 kr, 1 050 000 000, +12345678.90",
    "1714557600, 1714557600123, 1714557600123456, 20240501123000",
    "CA 94105-1234, MA 02134-1234, 01310-100, 1000-001, 150-0001, SW1A 1AA, 114 55 Stockholm",
    "370 3911 Fourth Avenue, Apt. 123 4567, Rua Nova 68 6718-594 Porto",
    "version 1.2.3.4, v10.0.0.1, 10.0.19045.3803, Chrome/120.0.0.0, 1.2.3.4.5, cffi>=1.2.0.2",
    "BK-123456, BK-0123456789, booking number 0123456789, 4155550132, Ref: 4821-7735",
    "order 112-1234567-1234567, ticket 016-2345678901, Booking ID: 482 173 5512",
    "The answer is 3628800, or 0.4111111111111111, at +48.858370",
    "10 20 30 40, 1 2 3 4 5 6 7 8 9 10, 2019 2020 2021 2022",
    "ISBN 978-0-306-40615-7, 550e8400-e29b-41d4-a716-446655440000, 00:1A:2B:3C:4D:5E",
    "a[1::2] Face::add logo@2x.png react@18.2.0 @kim sk-learn-for-beginners",
    "git@code.example.org:travel/desk.git ssh://git@example.org/x deploy@example.org:/var/www",
    "icon@2x.svg icon@1.5x.png getty@tty1.service react@18.2.0-rc.one",
    '"GET / HTTP/1.1" 200 5123, values: 512 768 1024, [256 512 1024], U+2293-2294',
    "npm_package_devDependencies_typescript hf_hub_download_with_Retry key: X25519SigningPublicKey",
    "zlib (1:1.2.3.4-1) zlib_1.2.3.4-1_all.deb, version to 4.4.0.1, 2744  9.0.0149",
    "postgres://admin:${PASSWORD}@db/x http://localhost:8080/@kim",
    "It starts with -----BEGIN " + "PRIVATE KEY----- and ends much the same.",
    "My phone is broken. Booking: 415-555-0132. Phone about order 4155550132",
    json.dumps({"type": "phone", "visits": 1234567, "phone": None, "n": 0, "b": 7654321}, indent=1),
    json.dumps({"table": "phone,name\n", "visits": 1234567}),
    "phone: none, name: Kim\nvisits: 1234567, name: Lee\n",
    "1 0 " * 20,
    "Call me at 10.30 on 2024-05-01, or between 0900-1700",
    "4111 1111 1111 1112, 4000 0566 5566 5557, GB83WEST12345698765432, 000-12-3456, 256.1.1.1",
]


def streamed(chunks):
    stream = StreamRedactor()
    return "".join(map(stream.feed, chunks)) + stream.flush()


@pytest.mark.parametrize(("kind", "value"), CASES)
def test_a_value_is_found_exactly_wherever_it_stands(kind, value):
    for setting in SETTINGS:
        text, expected = setting.format(value), setting.format(f"[{kind.upper()}]")
        assert redact(text) == streamed(text) == expected


@pytest.mark.parametrize(("text", "expected"), LABELLED + NEIGHBOURS)
def test_labels_and_neighbouring_digits(text, expected):
    assert redact(text) == streamed(text) == expected


@pytest.mark.parametrize("text", HARMLESS)
def test_other_numbers_stay(text):
    assert find_pii(text) == []
    assert streamed(text) == text


@pytest.mark.parametrize("length", range(12, 20))
def test_cards_of_every_length(length):
    for issuer in ("4", "50", "56", "62", "6759"):
        body = (issuer + "7391852640" * 2)[: length - 1]
        number = body + luhn.calc_check_digit(body)
        assert redact(number) == redact(" ".join(re.findall(".{1,4}", number))) == "[CARD]"


def test_a_mobile_number_of_every_country():
    formats = phonenumbers.PhoneNumberFormat
    for region in sorted(phonenumbers.SUPPORTED_REGIONS):
        number = phonenumbers.example_number_for_type(region, phonenumbers.PhoneNumberType.MOBILE)
        if number is None or len(str(number.national_number)) < 6:
            continue
        for style in (formats.E164, formats.INTERNATIONAL):
            assert redact(phonenumbers.format_number(number, style)) == "[PHONE]", region
        national = phonenumbers.format_number(number, formats.NATIONAL)
        assert redact(f"Phone: {national}") == "Phone: [PHONE]", region


NUMBERS = [4155550100 + n for n in range(300)]


@pytest.mark.parametrize(
    "write",
    [
        lambda numbers: json.dumps({"phones": numbers, "ids": NUMBERS}),
        lambda numbers: json.dumps({"phones": [None, *map(str, numbers)]}, indent=4),
        lambda numbers: "phones:\n" + "".join(f"  - {each}\n" for each in numbers) + "\n4155550132",
        lambda numbers: "Mobile numbers: " + ", ".join(map(str, numbers)),
    ],
)
def test_a_label_reaches_the_end_of_its_list(write):
    text = write(NUMBERS)
    assert redact(text) == streamed(text) == write(["[PHONE]"] * len(NUMBERS))


@pytest.mark.parametrize(
    "row", ["{},{},{},{}\n", "{};{};{};{}\r\n", "{}\t{}\t{}\t{}\n", "| {} | {} | {} | {} |\n"]
)
@pytest.mark.parametrize("wrap", [str, lambda table: json.dumps({"table": table})])
def test_a_heading_labels_its_column(row, wrap):
    def table(phone, ssn):
        names = ['"Lee, Kim"', 'the 5" man', '"two\nlines"', '"{""a"": 1}"', ""] * 20
        rows = [row.format(name, phone, 4155550199, ssn) for name in names]
        header = row.format("Guest in 2024", "Home phone", "order_id", "SSN")
        return wrap("".join(["Guests\n", header, *rows, "\n", row.format("a", 4155550132, 1, 2)]))

    text = table(4155550132, 123456789)
    assert redact(text) == streamed(text) == table("[PHONE]", "[SSN]")


@pytest.mark.parametrize(
    ("data", "hidden"),
    [
        (["kim@münchen.de", "renée@example.org", "иван@пример.рф"], ["[EMAIL]"] * 3),
        (["😀kim@example.org\b4111\u00a01111\u00a01111\u00a01111"], ["😀[EMAIL]\b[CARD]"]),
        ({"téléphone": 4155550132, "n": 7}, {"téléphone": "[PHONE]", "n": 7}),
        ({"phone": 4155550132.0}, {"phone": "[PHONE]"}),
        ([True, -4111111111111111, [4111111111111111]], [True, "[CARD]", ["[CARD]"]]),
        ({"a": 'say "phones": [4155550132, 1]'}, {"a": 'say "phones": [[PHONE], 1]'}),
        ("cards [4111111111111111, 1]", "cards [[CARD], 1]"),
        ({"a": json.dumps("renée@example.org")}, {"a": '"[EMAIL]"'}),
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_json_stays_json(data, hidden, indent):
    text = json.dumps(data, indent=indent)
    assert redact(text) == streamed(text) == json.dumps(hidden, indent=indent)


def test_every_random_aws_key_is_hidden_whole():
    chance = random.Random(0)
    for _ in range(1000):
        key = "".join(chance.choices(string.ascii_letters + string.digits + "+/", k=40))
        assert redact(f"AWS_SECRET_ACCESS_KEY={key}") == "AWS_SECRET_ACCESS_KEY=[API_KEY]"


def test_overlapping_matches_become_one():
    found = merge([Match("email", 4, 9), Match("ip", 9, 12)], [("name", 0, 6), ("none", 20, 20)])
    assert found == [Match("name", 0, 9), Match("ip", 9, 12)]
    with pytest.raises(ValueError, match="start <= end"):
        merge([("name", 5, 2)])


def test_a_match_gives_the_place_and_not_the_value():
    text = "To kim@example.org from 192.0.2.1"
    matches = find_pii(text)
    assert matches == [Match("email", 3, 18), Match("ip", 24, 33)]
    assert mask(text, matches[1:]) == "To kim@example.org from [IP]"


def test_the_text_before_gives_a_label_but_is_not_searched():
    assert find_pii("4155550132", before="kim@example.org, phone: ") == [Match("phone", 0, 10)]


@pytest.mark.parametrize("unit", ["x.", "A", "1 ", "1", "a@", "%40a", "sk-", "eyJ", "1:", "+1"])
def test_a_value_is_still_found_after_a_long_awkward_run(unit):
    run = unit * (50_000 // len(unit))
    text = f"{run} 4111 1111 1111 1111 {run}kim@example.org"
    assert [match.kind for match in find_pii(text)][-2:] == ["card", "email"]


PIECES = st.sampled_from(
    [value for _, value in CASES]
    + " ".join(HARMLESS).split()
    + [*"()+-./,:@\n\\ ", " - ", "\\n", " ext. ", " x", "call ", "order ", " office", " Main", " €"]
)


@settings(max_examples=300)
@given(st.lists(st.tuples(PIECES | st.text(max_size=3), st.booleans()), max_size=12), st.data())
def test_every_cut_gives_the_same_text(pieces, data):
    text = "".join(piece + " " * spaced for piece, spaced in pieces)
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)))))
    chunks = [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    assert streamed(chunks) == streamed(text) == redact(text)


@pytest.mark.parametrize(
    ("sentence", "most"),
    [
        ("We can move your flight to the morning. ", 8),
        ("Day 1 is Rome, day 2 is Pisa and day 3 is at sea. ", 6),
        ("PLEASE COME TO GATE SEVEN. ", 7),
        ("我们可以把您的航班改到早上。", 0),
        ("เราเปลี่ยนเที่ยวบินให้ได้", 0),
    ],
)
def test_prose_runs_a_word_or_two_behind(sentence, most):
    stream, behind = StreamRedactor(), 0
    for char in sentence * 5:
        behind += 1 - len(stream.feed(char))
        assert behind <= most
