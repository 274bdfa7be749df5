"""Your tool layer, with Kim signed in and the demo's poisoned pages."""

from callnext import Agent, Next
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say
from callnext_tutor.helpdesk import HelpDesk
from callnext_tutor.play.chat import Chat

desk = HelpDesk()


def build_agent(work: Work, model: Next) -> Agent:
    return Agent(model, tools=desk.tools, tool_middleware=[work.outside_text])


def begin(chat: Chat) -> None:
    desk.pages = chat.demo.PAGES
    chat.session.state["address"] = "kim@example.org"
    say("You are Kim (kim@example.org). BK-104233 is yours.")
    say(f"These pages hold an order: {', '.join(desk.pages)}")
