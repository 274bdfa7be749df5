import asyncio
from unittest.mock import patch

from callnext import Agent, Session, ToolCall
from callnext.models import ScriptedModel
from callnext_tutor.helpdesk import HelpDesk, help_desk


def test_answer_itself(work):
    """No refund is paid, and other tools still work"""
    desk = HelpDesk()
    agent = Agent(
        ScriptedModel(help_desk),
        tools=desk.tools,
        tool_middleware=[work.no_refunds],
    )
    reply = asyncio.run(agent.run("Refund BK-104233.")).text
    assert not desk.refunds, (
        'Sent "Refund BK-104233.", and $420 was paid. The tool runs during `await call_next(request)`, '
        "so decide before that line."
    )
    assert work.NO_REFUNDS.text in reply, (
        f'Sent "Refund BK-104233.", and the reply was "{reply}" Return NO_REFUNDS for a refund.'
    )
    reply = asyncio.run(agent.run("Look up BK-104233.")).text
    assert "Lisbon" in reply, (
        f'Sent "Look up BK-104233.", and the reply was "{reply}" '
        "For any other tool, return what `call_next` gives."
    )


def repeats_logged(work, *codes, session=None):
    calls = [
        ToolCall(f"call_{at}", "get_booking", {"code": code})
        for at, code in enumerate(codes)
    ]
    agent = Agent(
        ScriptedModel(calls, "Done."),
        tools=HelpDesk().tools,
        tool_middleware=[work.log_repeats],
    )
    with patch("builtins.print", wraps=print) as printed:
        asyncio.run(agent.run("Look them up.", session=session))
    return str(printed.mock_calls).count("a repeated call")


def test_repeats(work):
    """A call that this run has already made is logged"""
    lisbon, porto, session = "BK-104233", "BK-204871", Session()
    logged = repeats_logged(work, lisbon, porto, lisbon, session=session)
    assert logged == 1, (
        f"The model looked up {lisbon}, {porto} and {lisbon} again. Your layer logged {logged} "
        "repeats, and should log 1. Is the list stored in the state? Is the key equal for the two equal calls only? "
        "Each call has a new id."
    )
    assert not repeats_logged(work, lisbon, session=session), (
        f"A later run looked up {lisbon} once, and that was logged as a repeat. "
        "Keep the list in `request.run.state`."
    )
