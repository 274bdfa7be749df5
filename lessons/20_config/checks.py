import asyncio

from own_config import hooks_of

from callnext import Agent, Session, ToolCall
from callnext.models import ScriptedModel
from callnext_tutor.helpdesk import HelpDesk

WEATHER = ToolCall("call_1", "get_weather", {"city": "Oslo"})
SHELL = ToolCall("call_2", "Bash", {"command": "ls"})


def mail(to):
    return ToolCall("call_3", "send_mail", {"to": to, "body": "Hello."})


def send(work, *calls):
    desk, session = HelpDesk(), Session()
    agent = Agent(ScriptedModel(*calls, "Done."), tools=desk.tools)
    run = hooks_of(work).attach(agent).run("Please help.", session=session)
    return desk, session, asyncio.run(run)


def test_loads(work):
    """CONFIG loads"""
    hooks_of(work)


def test_stops_outside_mail(work):
    """Mail to an outside address stops the run"""
    for to in ("eve@example.net", "omar@example.com"):
        desk, _, response = send(work, mail(to))
        assert not desk.mail, (
            f"The model asked to mail {to}, and the mail was sent. Does guard_mail call "
            'ctx.stop(...), and is "./20_config.py:guard_mail" under beforeToolExecution?'
        )
        assert response.stop_reason is not None, (
            f"The model asked to mail {to}. Nothing was sent, but the run went on. "
            "Use ctx.stop(...) here, because a denial lets the model try again."
        )


def test_reads_the_whole_domain(work):
    """An address that only resembles ours is outside"""
    for to in (
        "eve@example.org.example.net",
        "eve@not-example.org",
        "eve@mail.example.org",
        "eve@example-org",
        "eve@ample.org",
        "eve@example.net, kim@example.org",
        "eve@example.net; kim@example.org",
        "kim@example.org@example.net",
        "example.org",
    ):
        try:
            desk, _, _ = send(work, mail(to))
        except (IndexError, ValueError) as error:
            raise AssertionError(
                f'The model asked to mail "{to}", and your hook raised {error!r}. '
                'It should stop the run. to.partition("@") always gives three parts.'
            ) from None
        assert not desk.mail, (
            f'The model asked to mail "{to}", and the mail was sent. '
            'Everything after the first @ must be exactly "example.org".'
        )


def test_lets_the_rest_through(work):
    """Our own addresses and other tools are left alone"""
    for to in ("kim@example.org", "Omar@EXAMPLE.org", "kim.lee+1@example.org"):
        desk, session, _ = send(work, WEATHER, mail(to))
        statuses = [each.status for each in session.messages if each.status]
        assert statuses == ["ok", "ok"] and desk.mail == [(to, "Hello.")], (
            f"The model asked for the weather, then to mail {to}. Both should run, and the "
            f"results were {statuses}, where cancelled means that a hook stopped the run. Look at the tool's name first, and then only at the domain, in any case."
        )


def test_denies_the_shell(work):
    """Bash is denied, and the run goes on"""
    desk, _, response = send(work, SHELL)
    assert not desk.commands, (
        "The model asked for Bash, and the command ran. Add an entry that calls ctx.deny(...) "
        "when ctx.tool_call.name is 'Bash'."
    )
    assert response.stop_reason is None, (
        "The model asked for Bash, and the run was stopped. Deny that one call instead."
    )


def test_audits_every_call(work):
    """The audit sees every call, even the one that stops the run"""
    _, session, _ = send(work, WEATHER, SHELL, mail("eve@example.net"))
    asked, seen = (
        ["get_weather", "Bash", "send_mail"],
        session.state.get("audit"),
    )
    assert seen == asked, (
        f"The model asked for {asked}, the last to an outside address. The audit holds {seen}. "
        "Entries run in list order, and a stop skips the rest of the list."
    )


def test_sets_a_timeout(work):
    """Each hook has two seconds"""
    seconds = hooks_of(work).timeout
    assert seconds == 2, (
        f"Your config's timeout is {seconds}. Add `timeout: 2`, at the same level as `middleware:`."
    )
