"""A chat in which you are the customer, and the supervisor too."""

from contextlib import suppress

from saved_desk import restarted

from callnext import SessionError
from callnext_tutor.demo import say, watched
from callnext_tutor.play.chat import Chat


def begin(chat: Chat) -> None:
    chat.state["asked"] = None
    say(
        "Ask for a refund as Kim, and answer yes or no as the supervisor. "
        "The session is saved and loaded again after each line.",
        "faint",
    )


async def send(chat: Chat, prompt: str) -> None:
    word = prompt.strip(" .!").lower()
    if word not in ("yes", "no"):
        await chat.show(prompt)
    elif chat.state["asked"]:
        assert chat.agent
        answers = {chat.state["asked"]: word == "yes"}
        # The trace shows an error.
        with watched(chat.agent) as agent, suppress(Exception):
            await agent.resume(chat.session, answers)
    else:
        say("No refund has waited for an answer yet.")
    try:
        chat.session = restarted(chat.session)
    except SessionError as error:
        say(f"\nThe session could not be saved. {error}", "bad")
    say(f"\nsession.state holds {chat.session.state}")
    if chat.session.pending:
        # The id stays after its answer, so that you can try a second yes.
        waiting = chat.session.pending[0]
        chat.state["asked"] = waiting.id
        say(f"Supervisor, yes or no? {waiting.name} {waiting.arguments}")
