"""Your graph: its picture, and then what each node changes."""

from graph_layer import layer_of
from graph_picture import picture

from callnext import Agent, Next, Request
from callnext.models.scripted import Reply
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import emit, say
from callnext_tutor.helpdesk import INSTRUCTIONS, help_desk
from callnext_tutor.output.blocks import fixed
from callnext_tutor.play.chat import Chat


def build_agent(work: Work, model: Next) -> Agent:
    return Agent(model, instructions=INSTRUCTIONS, middleware=[layer_of(work)])


def script(request: Request) -> Reply:
    """It promises sun. Feedback helps, unless the customer says "swear"."""
    prompt, _, feedback = request.text.lower().partition("\n")
    if "sun" not in prompt:
        return help_desk(request)
    if feedback and "swear" not in prompt:
        return "It is usually sunny in May."
    return "I guarantee sunshine."


async def send(chat: Chat, prompt: str) -> None:
    drawn = picture(chat.work.build_graph(lambda state: {}))
    if drawn != chat.state.get("drawn"):
        chat.state["drawn"] = drawn
        say("Your graph:")
        for row in drawn.splitlines():
            emit(fixed(row))
    await chat.show(prompt)
