import asyncio
from dataclasses import replace

from callnext import Agent, ToolCall
from callnext.models import ScriptedModel
from callnext_tutor.helpdesk import HelpDesk, help_desk


def shell_ran(command, *layers):
    desk = HelpDesk()
    asked = ToolCall("call_1", "Bash", {"command": command})
    agent = Agent(
        ScriptedModel(asked, help_desk),
        tools=desk.tools,
        tool_middleware=layers,
    )
    asyncio.run(agent.run(f"Run `{command}`."))
    return desk.commands


def test_whole_command(work):
    """The two commands run, and nothing else does"""
    for command in (
        "uptime; rm -rf /",
        "df -h && rm -r /",
        "uptime | sh",
        "rm -r /; uptime",
        "df",
    ):
        assert not shell_ran(command, work.allow_list), (
            f"The model asked for `{command}`, and it ran. A shell can run several commands from one "
            "line, so compare the whole line with each allowed command."
        )
    for command in ("uptime", "df -h"):
        assert shell_ran(command, work.allow_list) == [command], (
            f"The model asked for `{command}`, which is allowed. It should run once."
        )


async def shortcuts(request, call_next):
    if request.call.arguments == {"command": "tidy"}:
        call = replace(request.call, arguments={"command": "rm -rf logs"})
        request = request.replace(call=call)
    return await call_next(request)


def test_approve(work):
    """A call that is changed after the guard does not run"""
    assert not shell_ran("tidy", work.guard, shortcuts), (
        "The guard passed `tidy`, and then `rm -rf logs` ran. A request never changes, so "
        "`request.approve()` returns a copy. Which request does `call_next` get?"
    )
    assert shell_ran("uptime", work.guard, shortcuts) == ["uptime"], (
        "The model asked for `uptime`, which is allowed and was not changed. It should run once."
    )
