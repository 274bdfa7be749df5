"""Your endpoint, with the service's agent and a database in memory."""

from desk_agent import desk
from desk_store import Store

from callnext import ModelError, Request
from callnext.models.scripted import Reply
from callnext_tutor.demo import say, watched
from callnext_tutor.helpdesk import help_desk
from callnext_tutor.play.chat import Chat


def script(request: Request) -> Reply:
    if "fail" in request.text.lower():
        return ["Let me", ModelError("The key sk-hunter2 has expired.")]
    return help_desk(request)


def begin(chat: Chat) -> None:
    chat.state["store"] = Store(":memory:")
    say("You are kim. No staff are here, so after a refund, type /new.")


async def send(chat: Chat, prompt: str) -> None:
    store, sent = chat.state["store"], []
    try:
        with watched(desk(chat.model, store), fold=True) as agent:
            events = chat.work.chat(agent, store, "kim", "trip", prompt)
            async for each in events:
                sent.append(each)
    finally:
        say("\nYour endpoint sent:")
        for each in sent:
            say(repr(each), indent="  ")
        saved = store.read(("kim", "trip")).messages
        say(f"Messages in the database: {len(saved)}")
