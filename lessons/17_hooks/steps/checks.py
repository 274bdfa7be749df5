import asyncio

from callnext import Agent, Session
from callnext.models import ScriptedModel
from callnext_tutor.helpdesk import HelpDesk, help_desk


def send(work, prompt, session):
    agent = Agent(ScriptedModel(help_desk), tools=HelpDesk().tools)
    return asyncio.run(work.HOOKS.attach(agent).run(prompt, session=session))


def test_once(work):
    """Each question is counted once, with tools or without"""
    for prompt in ("What is BK-104233?", "Hello"):
        send(work, prompt, session := Session())
        count = session.state.get("questions", 0)
        assert count == 1, (
            f'Sent "{prompt}". The count is {count}, and should be 1. '
            "Which moments come exactly once in every run?"
        )


def test_two_failures__apart(work):
    """One failure in each of two runs stops neither"""
    session = Session()
    for prompt in ("What is BK-000001?", "What is BK-000002?"):
        assert send(work, prompt, session).stop_reason is None, (
            f'Sent "{prompt}". Only one call failed in this run, but the run was stopped. '
            "Does your count last longer than one run?"
        )


def test_two_failures__together(work):
    """Two failures in one run stop it"""
    prompt = "What are BK-000001 and BK-000002?"
    assert send(work, prompt, Session()).stop_reason is not None, (
        f'Sent "{prompt}". Both calls failed, and the run went on. '
        "The count must last from one call of the hook to the following one."
    )
