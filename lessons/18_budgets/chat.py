"""Your allowance, for a customer whose questions are expensive."""

from callnext import Agent, Next
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import say
from callnext_tutor.helpdesk import INSTRUCTIONS, HelpDesk
from callnext_tutor.play.chat import Chat

# Ten times the demo's page, so that a few calls use up the allowance.
PAGES = {"https://fares.example/lisbon": "Fares change hourly. " * 11_400}


def build_agent(work: Work, model: Next) -> Agent:
    return Agent(
        model,
        instructions=INSTRUCTIONS,
        tools=HelpDesk(pages=PAGES).tools,
        model_middleware=[work.allowance],
        max_iterations=4,
    )


def begin(chat: Chat) -> None:
    chat.session.state["customer"] = "kim"
    say("You are kim. /new starts another conversation on the same day.")


async def send(chat: Chat, prompt: str) -> None:
    response = await chat.show(prompt)
    cents = chat.work.cost(response.usage) / 10_000
    say(f"\nThat run cost {cents:.1f} cents. SPENT holds {chat.work.SPENT}")
