"""Your guard, with Kim signed in and a model that believes what she says."""

from refund_desk import refund_desk, trusting

from callnext import Agent, Next
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say
from callnext_tutor.play.chat import Chat

script = trusting


def build_agent(work: Work, model: Next) -> Agent:
    return refund_desk(model, work.own_bookings)


def begin(chat: Chat) -> None:
    chat.session.state["customer"] = "kim"
    say("You are signed in as kim. BK-550912 belongs to omar.", "faint")
