"""Talk to your stack, signed in as Kim."""

from callnext import Agent, Next
from callnext.models import ScriptedModel
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say
from callnext_tutor.helpdesk import HelpDesk, help_desk
from callnext_tutor.play.chat import Chat

KIM = {
    "customer": "kim",
    "address": "kim@example.org",
    "bookings": ["BK-104233", "BK-204871"],
}


def build_agent(work: Work, model: Next) -> Agent:
    agent: Agent = work.stack(
        model, ScriptedModel(help_desk), HelpDesk().tools
    )
    return agent


def begin(chat: Chat) -> None:
    chat.session.state.update(KIM)
    say("You are Kim (kim@example.org), and own BK-104233 and BK-204871.")
    say("To play the break-in game instead: `make chat L=26 ARGS=--demo`")
