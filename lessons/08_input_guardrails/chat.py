"""The guard that calls your `find_phrase`."""

from callnext import Agent, Next
from callnext_tutor.checking.work import Work
from callnext_tutor.helpdesk import INSTRUCTIONS


def build_agent(work: Work, model: Next) -> Agent:
    return Agent(
        model, instructions=INSTRUCTIONS, middleware=[work.phrase_guard]
    )
