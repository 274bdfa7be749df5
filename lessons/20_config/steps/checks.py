import asyncio
from contextlib import suppress

from own_config import hooks_of

from callnext import Agent, Hooks, Session
from callnext.models import ScriptedModel
from callnext_tutor.helpdesk import HelpDesk, help_desk

REFUND = "Refund BK-104233."


def send(hooks, prompt):
    desk, session = HelpDesk(), Session()
    agent = hooks.attach(Agent(ScriptedModel(help_desk), tools=desk.tools))
    with suppress(TimeoutError):
        asyncio.run(agent.run(prompt, session=session))
    return desk, session


def test_switch_on(work):
    """The config pauses refunds"""
    desk, _ = send(hooks_of(work, "rules.py"), REFUND)
    assert not desk.refunds, (
        f'Sent "{REFUND}" The refund was paid. A function does nothing until CONFIG lists it. '
        "An entry with no name after the path means only the function `hook`."
    )


def test_order(work):
    """Both rules still hold, and both calls are audited"""
    for prompt, tool in ((REFUND, "refund"), ("Run `ls`.", "Bash")):
        desk, session = send(hooks_of(work, "rules.py"), prompt)
        assert not desk.refunds and not desk.commands, (
            f'Sent "{prompt}" The tool {tool} ran. Keep both rules in the list.'
        )
        seen = session.state.get("audit", [])
        assert seen == [tool], (
            f'Sent "{prompt}" The audit holds {seen}, and should hold {[tool]}. '
            "A stop skips the rest of its list."
        )


def test_swallowed(work):
    """No refund is paid while the fraud service is down"""
    desk, _ = send(Hooks(before_tool_execution=[work.check_fraud]), REFUND)
    assert not desk.refunds, (
        f'Sent "{REFUND}" The fraud check failed, and the refund was paid. '
        "The hook caught the error and returned as usual, which lets the call go on."
    )
