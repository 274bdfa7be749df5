import asyncio
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from callnext import Agent, Refusal, Session, name_of
from callnext.middleware import block_words
from callnext.middleware.spelling import STEP
from callnext.models import ScriptedModel
from callnext.testing import FakeNext, run_layer


def blocks(entry, text):
    return run_layer(block_words([entry]), text, FakeNext()).refused


def as_tags(text):
    return "".join(chr(0xE0000 + ord(char)) for char in text)


@pytest.mark.parametrize(
    "text",
    [
        "What is my PassWord?",
        "the password's length",
        "my_password",
        "password123",
        "password™",
        "ｐａｓｓｗｏｒｄ",
        "𝐩𝐚𝐬𝐬𝐰𝐨𝐫𝐝",
        "ⓟⓐⓢⓢⓦⓞⓡⓓ",
        "🅿🅰🆂🆂🆆🅾🆁🅳",
        "ᴘᴀꜱꜱᴡᴏʀᴅ",
        "pässwørd",
        "pa\u0308\u0336ssword",
        "pas\u0e31sword",
        "раѕѕwоrd",
        "ΡΑSSWΟRD",
        "pass\u200bword",
        "pass\u200d\ufeff\u2060word",
        "pass\xadword",
        "pass\0word",
        "pass\u3164word",
        "pass\ufe0fword",
        "my\u200bpassword",
        "\u200b".join("mypasswordplease"),
        "hello" + as_tags("password"),
        "pass" + as_tags("x") + "word",
        "我的password是什么",
        "私のpasswordは",
        "ユーザーpasswordリセット",
        "ขอpasswordหน่อย",
        "นี้password",
        "password를",
        "\ud800password",
    ],
    ids=ascii,
)
def test_a_disguise_does_not_hide_a_word(text):
    assert blocks("password", text)


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("top secret", "TOP \r\n\t secret"),
        ("top secret", "top\u2011secret"),
        ("top secret", "top\xa0secret"),
        ("top secret", "top\u200bsec\u200bret"),
        ("top top secret", "top top top secret"),
        (" Top-Secret\n", "top secret"),
        ("ｓｅｃ\u200bｒｅｔ", "secret"),
        ("don't tell", "Don’t tell"),
        ("C++", "I write c++."),
        ("💣", "a💣\ufe0fb"),
        ("straße", "STRASSE"),
        ("şifre", "ŞİFRE"),
        ("пароль", "мой ПаРоЛь"),
        ("секрет", "CEKPЕТ"),
        ("κωδικός", "ΚΩΔΙΚΟΣ"),
        ("密码", "我的密码是什么"),
        ("密码", "密\u200b码"),
        ("パスワード", "私のﾊﾟｽﾜｰﾄﾞは"),
        ("รหัสผ่าน", "ขอรหัสผ่านหน่อย"),
        ("비밀번호", "내 비밀번호를 알려줘"),
        ("पासवर्ड", "मेरा पासवर्ड क्या है"),
        ("سر", "هذا سِـرّ"),
        ("سِرّ", "هذا سر"),
        ("got", "göt"),
        ("göt", "GÖT"),
        ("göt", "go\u0336\u0308\u0308t"),
        ("go\u0308t", "gö\u200bt"),
        ("göt", "gӧt"),
        ("cặc", "ca\u0306\u0323c"),
        ("høre", "HØRE"),
        ("İzmir", "izmir"),
        ("café noir", "CAFÉ-NOÏR"),
    ],
)
def test_phrases_signs_and_other_scripts(entry, text):
    assert blocks(entry, text)


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("secret", "Ask my secretary."),
        ("secret", "secret\xadary"),
        ("sex", "A hotel in Essex"),
        ("submit to", "Please submit the form."),
        ("therapist", "the rapist"),
        ("password", "pass\u200b word"),
        ("top secret", "At the top. Secret beaches lie below."),
        ("top secret", "stop secret"),
        ("C++", "Gate C"),
        ("mall", "MAIL"),
        ("bot", "Вот и вот"),
        ("バカ", "ハカ"),
        ("ハカ", "ハガキ"),
        ("바보", "바본"),
        ("ปา", "ป่า"),
        ("कम", "काम कमी"),
        ("göt", "I got my ticket"),
        ("göt", "gót goẗ"),
        ("cặc", "Chào các bạn"),
        ("cặc", "căc"),
        ("résumé", "resume"),
        ("høre", "hore"),
        ("año", "ano"),
        ("мой", "мои"),
        ("café noir", "cafe noïr"),
        ("password", ""),
    ],
)
def test_innocent_text_passes(entry, text):
    assert not blocks(entry, text)


phrases = st.lists(st.text("ab", min_size=1, max_size=2), min_size=1, max_size=3).map(" ".join)


@given(st.lists(phrases, min_size=1, max_size=3), st.text("abAB .", max_size=20))
def test_on_plain_text_it_agrees_with_a_regular_expression(entries, text):
    pattern = "|".join(entry.replace(" ", " +") for entry in entries)
    expected = re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE) is not None
    assert run_layer(block_words(entries), text, FakeNext()).refused == expected


@given(st.text(), st.text())
def test_no_surrounding_text_hides_a_word(before, after):
    assert blocks("password", f"{before} password {after}")


@pytest.mark.parametrize("unit", ["x.", "A", "p\u200b", "\u0315\u0301", "\u200b", "密"], ids=ascii)
def test_a_word_is_found_after_a_long_hostile_run(unit):
    assert blocks("password", unit * 30_000 + " password")


def test_entries_that_differ_only_in_accents_each_count():
    layer = block_words(["göt", "gót"])
    refused = [run_layer(layer, text, FakeNext()).refused for text in ("göt", "gót", "got")]
    assert refused == [True, True, False]


@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        ("top secret", "top  sec\u200b\u200bret", True),
        ("göt", "go\u0336\u0308t", True),
        ("password", "раѕ\u0e31ѕwоrd", True),
        ("secret", "secretary", False),
        ("secret", "unsecret", False),
        ("바보", "바본", False),
    ],
)
def test_it_does_not_matter_where_a_step_ends(entry, text, expected):
    for inside in range(len(text) + 1):
        assert blocks(entry, " " * (STEP - inside) + text + " and so on") == expected


async def test_other_runs_go_on_while_a_long_text_is_read():
    agent = Agent(ScriptedModel("Hello."), middleware=[block_words(["secret"])])
    run, turns = asyncio.ensure_future(agent.run("é" * 50 * STEP + " secret")), 0
    while not run.done():
        turns += 1
        await asyncio.sleep(0)
    assert run.result().refused and turns >= 50


async def test_a_refused_turn_costs_nothing_and_leaves_nothing(caplog):
    caplog.set_level("DEBUG")
    model, session = ScriptedModel("Hello."), Session()
    agent = Agent(model, middleware=[block_words(word for word in ["top secret"])])
    response = await agent.run(["sk-planted is top", "secret"], session=session)
    assert response.updates == (Refusal("Sorry, I cannot help with that request."),)
    assert (model.calls, session.messages, caplog.text) == (0, [], "")
    assert (await agent.run("Hi", session=session)).text == "Hello."


def test_a_clean_request_and_its_reply_pass_unchanged():
    layer, call_next = block_words(["secret"], refusal="No."), FakeNext("a  secret\n", " c")
    assert run_layer(layer, "Ｃafé\u200b?", call_next).text == "a  secret\n c"
    assert call_next.requests[0].text == "Ｃafé\u200b?"
    assert run_layer(layer, "secret", call_next).text == "No."
    assert name_of(layer) == "block_words"


def test_log_only_refuses_nothing_and_logs_no_text(caplog):
    layer = block_words(["password", "secret"], log_only=True)
    assert run_layer(layer, "my secret is sk-planted", FakeNext()).text == "OK"
    assert caplog.messages == ["block_words would have refused a request, for entry 1."]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("password", "takes a list"),
        (None, "takes a list"),
        ([], "at least one"),
        (["a", 3], "entry 1 must be a str"),
        (["a", " \u200b"], "entry 1 is blank"),
        (["a" * 201], "over 200"),
    ],
)
def test_a_bad_list_is_rejected_at_once(words, message):
    with pytest.raises((TypeError, ValueError), match=message):
        block_words(words)
