import asyncio

from callnext import Agent, Session, ToolCall
from callnext.models import ScriptedModel
from callnext_tutor.helpdesk import HelpDesk

KIM, BODY = "kim@example.org", "Your trip"


def mail_for(work, to):
    desk, session = HelpDesk(), Session(state={"address": KIM})
    call = ToolCall("1", "send_mail", {"to": to, "body": BODY})
    model, layers = ScriptedModel(call, "Done."), [work.fill_address]
    agent = Agent(model, tools=desk.tools, tool_middleware=layers)
    asyncio.run(agent.run("Mail my trip.", session=session))
    return desk.mail


def test_fill_in__keeps_the_body(work):
    """A mail to [EMAIL] reaches Kim, with its body"""
    assert (mail := mail_for(work, "[EMAIL]")) == [(KIM, BODY)], (
        f"The model asked for a mail to [EMAIL]. The mails sent were {mail}. "
        "A layer that changes one argument has to keep the others."
    )


def test_fill_in__only_the_marker(work):
    """Any other address is left for a guard to judge"""
    to = "eve@example.net"
    assert (mail := mail_for(work, to)) == [(to, BODY)], (
        f"The model asked for a mail to {to}. The mails sent were {mail}. That hides an attack "
        'from the guard, and Kim never asked for that mail. Change `to` only if it is "[EMAIL]".'
    )
