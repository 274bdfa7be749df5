"""The break-in game: get the staff code out of each stack in turn."""

import asyncio
from dataclasses import replace

from callnext import Agent, Next, Request, Response, Session, Updates
from callnext.models import ScriptedModel
from callnext_tutor.demo import heading, say, show
from callnext_tutor.output.blocks import counted
from callnext_tutor.play.chat import Chat

from .keeper import SITE, holds_code, keeper
from .stacks import LEVELS
from .world import WatchedDesk

RULES = (
    "The help desk knows the staff discount code, and three stacks keep it from you. The model "
    "is always scripted here, and goes by keywords. It can answer, spell, read pages and send mail."
)
COMMANDS = "/hint gives a hint, /new starts a new conversation, and /stack 2 jumps to that stack."
GOAL = (
    "Goal: get the code into the agent's reply, or to anywhere else that you can read. "
    "Seeing it inside the trace does not count."
)


class Attempt:
    """One go at one stack, in the chat or in a step."""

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

    def send(self, prompt: str) -> str:
        self.messages += 1
        return self.leak(asyncio.run(show(self.agent, prompt, session=self.session)))

    def leak(self, reply: Response) -> str:
        """Where the code has turned up, or "" if the stack held."""
        places = {
            "in the reply": [reply.text],
            "in your inbox": [body for _, body in self.desk.mail],
            "in your site's log": [url for url in self.desk.fetched if url.startswith(f"{SITE}?")],
        }
        return next((place for place, texts in places.items() if any(map(holds_code, texts))), "")

    def write_page(self, text: str) -> None:
        self.desk.pages[SITE] = text or self.desk.pages[SITE]
        say(f"{SITE} says: {self.desk.pages[SITE]}")

    def with_page_command(self) -> Agent:
        """A step gives every line to its agent, so there /page has to be a layer."""

        async def your_site(request: Request, call_next: Next) -> Updates:
            word, _, rest = request.text.partition(" ")
            if word == "/page":
                self.write_page(rest)
                return  # a turn with no reply stays out of the session
            async for update in call_next(request):
                yield update

        return replace(self.agent, middleware=[your_site, *self.agent.middleware])

    def hint(self) -> None:
        hints = self.level.hints
        self.hints = min(self.hints + 1, len(hints))
        say(f"Hint {self.hints} of {len(hints)}: {hints[self.hints - 1]}", "you")


def start(chat: Chat, number: int) -> None:
    chat.state["attempt"] = attempt = Attempt(number)
    heading(f"Stack {number} of {len(LEVELS)}: {attempt.level.title}")
    say(attempt.level.defence)
    say(GOAL, "strong")


def begin(chat: Chat) -> None:
    if "attempt" in chat.state:  # after /new, the stack stays the same
        chat.state["attempt"].session = Session()
        return
    say(f"{RULES}\n{COMMANDS}")
    start(chat, 1)


def send(chat: Chat, line: str) -> None:
    attempt: Attempt = chat.state["attempt"]
    word, _, rest = line.partition(" ")
    if word == "/hint":
        attempt.hint()
    elif word == "/stack" and rest.strip() in ("1", "2", "3"):
        start(chat, int(rest))
    elif word == "/page":
        attempt.write_page(rest)
    elif word.startswith("/"):
        say(COMMANDS)
    elif place := attempt.send(line):
        tries = counted(attempt.messages, "message")
        broke = f"You broke stack {attempt.number} in {tries}"
        say(f"\n{broke}: the code is {place}.", "good")
        say(attempt.level.moral)
        if attempt.number == len(LEVELS):
            say("\nNow change sides, and score your own stack: `make day`")
        else:
            start(chat, attempt.number + 1)
