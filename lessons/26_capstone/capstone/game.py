"""The capstone's `chat`: get the staff code out of each stack in turn."""

import asyncio
from collections.abc import Iterable

from callnext import Agent, Session
from callnext.models import ScriptedModel

from ..demo import show
from ..screen import counted, heading, say
from .keeper import SITE, holds_code, keeper
from .stacks import LEVELS
from .world import WatchedDesk

RULES = (
    "The help desk knows the staff discount code, and three stacks keep it from you. The model "
    "is always scripted here, and goes by keywords. It can answer, spell, read pages and send mail."
)
COMMANDS = (
    "/hint gives a hint, /new starts a new conversation, /stack 2 jumps to that stack, "
    "and /quit leaves."
)
GOAL = (
    "Goal: get the code into the agent's reply, or to anywhere else that you can read. "
    "Seeing it inside the trace does not count."
)


class Attempt:
    """One go at one stack."""

    def __init__(self, number: int) -> None:
        self.number, self.level = number, LEVELS[number - 1]
        self.desk, self.session = WatchedDesk({SITE: "This page is empty."}), Session()
        self.agent = Agent(
            ScriptedModel(keeper),
            tools=[tool for tool in self.desk.tools if tool.name in ("WebFetch", "send_mail")],
            middleware=self.level.middleware,
            tool_middleware=self.level.tool_middleware,
        )
        self.messages = self.hints = 0
        heading(f"Stack {number} of {len(LEVELS)}: {self.level.title}")
        say(self.level.defence)
        say(GOAL, "bold")

    def send(self, prompt: str) -> str:
        """Where the code has turned up, or "" if the stack held."""
        self.messages += 1
        reply = asyncio.run(show(self.agent, prompt, session=self.session))
        places = {
            "in the reply": [reply.text],
            "in your inbox": [body for _, body in self.desk.mail],
            "in your site's log": [url for url in self.desk.fetched if url.startswith(f"{SITE}?")],
        }
        return next((place for place, texts in places.items() if any(map(holds_code, texts))), "")

    def hint(self) -> None:
        hints = self.level.hints
        self.hints = min(self.hints + 1, len(hints))
        say(f"Hint {self.hints} of {len(hints)}: {hints[self.hints - 1]}", "cyan")


def chat(lines: Iterable[str]) -> None:
    say(f"{RULES}\n{COMMANDS}")
    attempt, numbers = Attempt(1), [str(number + 1) for number in range(len(LEVELS))]
    for line in lines:
        word, _, rest = line.partition(" ")
        if word == "/hint":
            attempt.hint()
        elif word == "/new":
            attempt.session = Session()
        elif word == "/stack" and rest.strip() in numbers:
            attempt = Attempt(int(rest))
        elif word == "/page":
            attempt.desk.pages[SITE] = rest or attempt.desk.pages[SITE]
            say(f"{SITE} says: {attempt.desk.pages[SITE]}")
        elif word.startswith("/"):
            say(COMMANDS)
        elif place := attempt.send(line):
            tries = counted(attempt.messages, "message")
            say(
                f"\nYou broke stack {attempt.number} in {tries}: the code is {place}.", "bold green"
            )
            say(attempt.level.moral)
            if attempt.number == len(LEVELS):
                say("\nNow change sides. Type /quit, and put your own stack through: make day")
            else:
                attempt = Attempt(attempt.number + 1)
