import asyncio
import json
import logging
import re
from dataclasses import replace

import pytest

from callnext import (
    Agent,
    Message,
    ModelError,
    Refusal,
    Session,
    Stopped,
    Text,
    ToolCall,
    ToolResult,
    Usage,
    collect,
    compose,
    name_of,
)
from callnext.middleware import _hiding, redact_input, redact_output, tool_policy, truncate
from callnext.models.scripted import ScriptedModel
from callnext.pii import Match
from callnext.testing import FakeNext, every_cut, request_for

ADDRESS = "kim@example.org"
CALL = ToolCall("1", "weather", {"city": "Oslo"})


def output(call_next):
    return compose([redact_output()], call_next)(request_for("Hello"))


async def through(*reply):
    return await collect(output(FakeNext(*reply)))


async def sent_to_model(*messages):
    model = FakeNext()
    await collect(compose([redact_input()], model)(request_for("Hi", messages=messages)))
    return model.requests[0].messages[:-1]


def test_the_layers_have_their_public_names():
    assert [name_of(redact_input()), name_of(redact_output())] == ["redact_input", "redact_output"]


async def test_an_address_is_hidden_however_it_is_cut():
    for chunks in every_cut(f"write to {ADDRESS}."):
        assert (await through(*chunks)).text == "write to [EMAIL]."


async def test_clean_text_passes_byte_for_byte():
    assert (await through("a  b\n", " c", "", "\r\n\t é\ud800 ")).text == "a  b\n c\r\n\t é\ud800 "


async def test_the_first_words_leave_before_the_model_has_finished():
    model = FakeNext(*["word "] * 400)
    sent_by_then = [model.sent async for _ in output(model)]
    assert sent_by_then == list(range(1, 401))


async def test_a_streamed_run_a_plain_run_and_the_session_agree():
    agent = Agent(ScriptedModel([Text("To kim@exam"), Text("ple.org")])).use(redact_output())
    session = Session()
    plain = await agent.run("Where to?", session=session)
    streamed = await collect(agent.stream("Where to?"))
    assert plain.text == streamed.text == session.messages[-1].text == "To [EMAIL]"


async def test_the_tail_is_dropped_after_an_error():
    seen = []
    with pytest.raises(ModelError):
        async for update in output(FakeNext("Write to kim@exam", ModelError("lost"))):
            seen.append(update)
    assert seen == [Text("Write to ")]


async def test_updates_keep_their_order():
    reply = ["Finding BK-123456", Usage(1, 1), CALL, ToolResult("ok"), "Done.", Usage(2, 2)]
    response = await through(*reply)
    assert response.updates == (
        Text("Finding "), Text("BK-123456"), *reply[1:4], Text("Done."), Usage(2, 2),
    )  # fmt: skip


@pytest.mark.parametrize("value", [ADDRESS, "4111 1111 1111 1111", "192.0.2.1", "415-555-0132"])
async def test_a_value_split_around_another_update_never_appears(value):
    for at in range(1, len(value)):
        first, rest = f"See {value[:at]}", f"{value[at:]} now"
        assert (await through(first, Usage(1, 1), rest)).text in {
            "See [EMAIL] now", "See [CARD] now", "See [IP] now", "See [PHONE] now",
        }  # fmt: skip
        text = (await through(first, CALL, ToolResult("ok"), rest)).text
        assert "[" in text and value[:10] not in text


async def test_half_an_address_waits_for_its_end_past_a_tool_call():
    assert (await through("To kim@exam", CALL, "ple.org")).text == "To [EMAIL]"


async def test_the_texts_on_either_side_of_a_tool_call_do_not_run_together():
    assert (await through(f"Mailing {ADDRESS}.", CALL, "Done.")).text == "Mailing [EMAIL].Done."
    assert (await through("Checking", CALL, "415-555-0132")).text == "Checking[PHONE]"


async def test_a_stop_lets_the_last_word_go_but_not_half_a_value():
    assert (await through("Bye", Stopped("budget"))).updates == (Text("Bye"), Stopped("budget"))
    response = await through("To kim@exam", Stopped(f"limit for {ADDRESS}"))
    assert response.updates == (Text("To "), Stopped("limit for [EMAIL]"))


async def test_a_refusal_is_redacted_and_nothing_held_follows_it():
    response = await through("To kim@exam", Refusal(f"Ask {ADDRESS}."))
    assert response.updates == (Text("To "), Refusal("Ask [EMAIL]."))


async def test_arguments_keep_their_shape():
    arguments = {
        "to": [ADDRESS, {"card": 4111111111111111}],
        "phone": "4155550132",
        "seats": {ADDRESS: 1, "lee@example.org": 2.5},
        "rest": (None, True, 4155550132),
    }
    call = ToolCall("1", "send", arguments, unreadable=f'{{"to": "{ADDRESS}', extra={"sig": "x"})
    expected = {
        "to": ["[EMAIL]", {"card": "[CARD]"}],
        "phone": "[PHONE]",
        "seats": {"[EMAIL]": 1, "[EMAIL] 1": 2.5},
        "rest": (None, True, 4155550132),
    }
    hidden = ToolCall("1", "send", expected, '{"to": "[EMAIL]', {"sig": "x"})
    assert (await through(call)).updates == (replace(hidden, extra={}),)
    assert await sent_to_model(Message("assistant", "", (call,))) == (
        Message("assistant", "", (hidden,)),
    )
    assert arguments["to"][0] == ADDRESS


async def test_a_result_keeps_its_status_and_loses_a_telling_exception():
    [result] = (await through(ToolResult(ADDRESS, "denied", "1", KeyError(ADDRESS)))).updates
    assert (result, result.error) == (ToolResult("[EMAIL]", "denied", "1"), None)


async def test_only_the_tool_sees_the_address(caplog):
    caplog.set_level(logging.DEBUG)
    mailed = []

    def send(to: str):
        mailed.append(to)
        return {"sent_to": to}

    model = ScriptedModel(ToolCall("1", "send", {"to": ADDRESS}), "Sent.")
    agent = Agent(
        model,
        instructions="Be brief.",
        tools=[send],
        middleware=[redact_output()],
        model_middleware=[redact_input()],
    )
    session = Session([Message("user", f"I am {ADDRESS}"), Message("assistant", f"Hi {ADDRESS}")])
    response = await agent.run(f"Write to {ADDRESS}", session=session)
    assert mailed == [ADDRESS]
    assert repr(model.last_request.messages).count("[EMAIL]") == 5
    assert ADDRESS not in f"{model.last_request} {response.updates} {session.state} {caplog.text}"


async def test_an_unchanged_history_is_not_searched_again(monkeypatch):
    searched, scan = [], _hiding.scan
    monkeypatch.setattr(_hiding, "scan", lambda text, before: searched.append(text) or scan(text))
    model, session = ScriptedModel("One.", "Two."), Session()
    agent = Agent(model, model_middleware=[redact_input()])
    for prompt in (ADDRESS, "Again", "Once more"):
        await agent.run(prompt, session=session)
    assert searched == [ADDRESS, "One.", "Again", "Two.", "Once more"]
    assert model.last_request.messages[0].text == "[EMAIL]"

    session.messages[:] = [Message("user", "Now 192.0.2.1"), Message("assistant", "Yes.")]
    await agent.run("And?", session=session)
    assert model.last_request.messages[0].text == "Now [IP]"
    assert len(session.state["redact_input"]) == 3


async def test_overlapping_runs_share_nothing():
    async def model(request):
        for char in f"{request.text}: {ADDRESS}":
            await asyncio.sleep(0)
            yield Text(char)

    agent = Agent(model, middleware=[redact_output()], model_middleware=[redact_input()])
    responses = await asyncio.gather(*(agent.run(f"Run {n}") for n in range(100)))
    assert [each.text for each in responses] == [f"Run {n}: [EMAIL]" for n in range(100)]


VALUES = ["4111 1111 1111 1111", "GB82 WEST 1234 5698 7654 32", "123-45-6789", "415-555-0132"]


async def buffer(request, call_next):
    for update in [update async for update in call_next(request)]:
        yield update


def cut_by_truncate(text, at, between=()):
    layers = [redact_output(), *between, truncate(at, marker=" (more)")]
    return Agent(FakeNext(*text), middleware=layers)


def cut_by_a_reader_that_leaves(text, at):
    async def leave(request, call_next):
        stream = call_next(request)
        for _ in range(at):
            yield await anext(stream)

    return Agent(FakeNext(*text), middleware=[redact_output(), leave])


def cut_by_an_error_that_is_caught(text, at):
    async def apologise(request, call_next):
        try:
            async for update in call_next(request):
                yield update
        except ModelError:
            yield Text(" Sorry.")

    return Agent(FakeNext(text[:at], ModelError("lost")), middleware=[redact_output(), apologise])


@pytest.mark.parametrize("value", VALUES)
@pytest.mark.parametrize(
    "cut",
    [
        cut_by_truncate,
        lambda text, at: cut_by_truncate(text, at, [buffer]),
        cut_by_a_reader_that_leaves,
        cut_by_an_error_that_is_caught,
        lambda text, at: Agent(FakeNext(text[:at], Stopped("length"))).use(redact_output()),
    ],
)
async def test_no_part_of_a_value_that_was_cut_off_is_released(value, cut):
    for size in range(5, len(value)):
        reply = (await cut(f"It is {value} now.", 6 + size).run("Hi")).text
        assert reply.startswith("It is ") and not re.search(r"\d", reply), size


async def test_an_endless_row_of_digits_is_cut():
    async def endless(request):
        while True:
            yield Text("1 0 ")

    response = await Agent(endless, middleware=[truncate(200), redact_output()]).run("Hi")
    assert response.text.endswith("[truncated]") and response.usage.total_tokens < 2000


@pytest.mark.parametrize("where", ["prompt", "reply", "many messages"])
async def test_other_runs_go_on_while_a_huge_text_is_redacted(where, monkeypatch):
    async def count():
        while True:
            turns.append(await asyncio.sleep(0))

    monkeypatch.setattr(_hiding, "TURN", 0)
    turns, huge = [], "4 12 415 5550 " * 5000
    prompt = {"prompt": huge, "reply": "Hi", "many messages": [f"No {n}" for n in range(50)]}[where]
    model = FakeNext(huge if where == "reply" else "OK")
    other = asyncio.create_task(count())
    await Agent(model, middleware=[redact_output()], model_middleware=[redact_input()]).run(prompt)
    other.cancel()
    assert len(turns) > 30


def mail_desk(*calls, tool_layers=(), **options):
    sent = []

    async def send_mail(to: str | list[str], body: str = ""):
        sent.append((to, body))

    async def post(text: str):
        sent.append(text)

    agent = Agent(
        ScriptedModel(calls, "Done."),
        tools=[send_mail, post],
        model_middleware=[redact_input(**options)],
        tool_middleware=tool_layers,
    )
    return agent, sent


def statuses(response):
    return [update.status for update in response.updates if isinstance(update, ToolResult)]


@pytest.mark.parametrize("to", ["[EMAIL]", " [email] ", ["[EMAIL_2]"], "[API_KEY]"])
async def test_a_call_with_a_bare_marker_is_denied(to):
    agent, sent = mail_desk(ToolCall("1", "send_mail", {"to": to}))
    assert (statuses(await agent.run(f"Mail {ADDRESS}")), sent) == (["denied"], [])
    assert "stands for hidden data" in agent.model.last_request.messages[-1].text


async def test_a_tool_layer_may_fill_the_marker_in_and_other_brackets_are_left_alone():
    async def fill(request, call_next):
        request.call.arguments["to"] = ADDRESS
        return await call_next(request)

    call = ToolCall("1", "send_mail", {"to": "[EMAIL]", "body": "[URGENT]"})
    agent, sent = mail_desk(call, tool_layers=[fill])
    assert (statuses(await agent.run("Mail me")), sent) == (["ok"], [(ADDRESS, "[URGENT]")])


async def test_only_the_named_tools_get_the_real_value_and_guards_see_it():
    judged, session = [], Session()
    policy = tool_policy({}, default=lambda r: judged.append(r.call.arguments) or "allow")
    agent, sent = mail_desk(
        ToolCall("1", "send_mail", {"to": "[EMAIL_2]", "body": "Not [EMAIL_1]."}),
        ToolCall("2", "post", {"text": "[EMAIL_2]"}),
        ToolCall("3", "post", {"text": "For [EMAIL_2]"}),
        ToolCall("4", "send_mail", {"to": "[EMAIL_9]"}),
        restore=["send_mail"],
        tool_layers=[policy],
    )
    response = await agent.run(f"Not to old@example.org but to {ADDRESS}.", session=session)
    assert statuses(response) == ["ok", "denied", "ok", "denied"]
    assert sent == [(ADDRESS, "Not old@example.org."), "For [EMAIL_2]"]
    assert judged[0]["to"] == ADDRESS
    assert "@" not in repr(agent.model.last_request.messages)

    later = Session(state=json.loads(json.dumps(session.state)))  # the numbers outlive the history
    await agent.run(json.dumps([ADDRESS, "renée@example.org", "old@example.org"]), session=later)
    assert agent.model.last_request.text == '["[EMAIL_2]", "[EMAIL_3]", "[EMAIL_1]"]'
    assert "renée@example.org" in later.state["redacted_values"]["EMAIL"]


async def test_the_instructions_and_the_allowed_values_stay():
    desk = "help@travel.example"
    model = FakeNext(f"Write to Help@travel.example, and not to {ADDRESS}.")
    agent = Agent(
        model,
        instructions=f"Our address is {desk}.",
        middleware=[redact_output(allow=[desk])],
        model_middleware=[redact_input()],
    )
    session = Session([Message("system", f"The customer is {ADDRESS}.")])
    response = await agent.run("Hi", session=session)
    assert response.text == "Write to Help@travel.example, and not to [EMAIL]."
    assert [message.text for message in model.requests[0].messages[:2]] == [
        f"Our address is {desk}.",
        "The customer is [EMAIL].",
    ]


def names(text):
    return [Match("name", *found.span()) for found in re.finditer("Kim Lee", text)]


async def test_a_finder_of_your_own_works_in_both_directions():
    for chunks in every_cut(f"Dear Kim Lee, {ADDRESS}", 2):
        stack = compose([redact_output(find=names)], FakeNext(*chunks))
        assert (await collect(stack(request_for("Hi")))).text == "Dear [NAME], [EMAIL]"
    agent, _ = mail_desk(ToolCall("1", "post", {"text": "[NAME]"}), find=names)
    assert statuses(await agent.run("I am Kim Lee")) == ["denied"]
    assert agent.model.last_request.text == "I am [NAME]"


@pytest.mark.parametrize("options", [{"restore": "send_mail"}, {"allow": ADDRESS}, {"find": "x"}])
def test_bad_settings_fail_when_the_layer_is_built(options):
    with pytest.raises(TypeError, match=next(iter(options))):
        redact_input(**options)
