import asyncio
import logging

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
from callnext.middleware import redact as module
from callnext.middleware import redact_input, redact_output
from callnext.models.scripted import ScriptedModel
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
    assert (await through(call)).updates == (hidden,)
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
        instructions=f"The customer is {ADDRESS}.",
        tools=[send],
        middleware=[redact_output()],
        model_middleware=[redact_input()],
    )
    session = Session([Message("user", f"I am {ADDRESS}"), Message("assistant", f"Hi {ADDRESS}")])
    response = await agent.run(f"Write to {ADDRESS}", session=session)
    assert mailed == [ADDRESS]
    assert repr(model.last_request.messages).count("[EMAIL]") == 6
    assert ADDRESS not in f"{model.last_request} {response.updates} {session.state} {caplog.text}"


async def test_an_unchanged_history_is_not_searched_again(monkeypatch):
    searched, find = [], module.find_pii
    monkeypatch.setattr(
        module, "find_pii", lambda text, before: searched.append(text) or find(text)
    )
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
