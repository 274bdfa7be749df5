"""Your layer, in a conversation that is saved after each line."""

from saved_desk import Bank, desk_with
from supervisor_chat import begin, send

from callnext import Agent, Next
from callnext_tutor.checking.work import Work

__all__ = ["begin", "build_agent", "send"]


def build_agent(work: Work, model: Next) -> Agent:
    return desk_with(model, Bank(), work.large_refunds)
