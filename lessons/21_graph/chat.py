"""Your graph: its picture, and then what each node changes."""

from typing import Any

from graph_picture import picture

from callnext import Agent, Next, Request, Text, Updates, collect
from callnext.models.scripted import Reply
from callnext_tutor.checking.work import Work
from callnext_tutor.demo import emit, say
from callnext_tutor.helpdesk import INSTRUCTIONS, help_desk
from callnext_tutor.output.blocks import fixed
from callnext_tutor.play.chat import Chat


def build_agent(work: Work, model: Next) -> Agent:
    async def your_graph(request: Request, call_next: Next) -> Updates:
        async def generate(state: dict[str, Any]) -> dict[str, str]:
            text = f"{state['prompt']}\n{state.get('feedback') or ''}".strip()
            response = await collect(call_next(request.replace(text=text)))
            return {"reply": response.text}

        state = {"prompt": request.text}
        async for step in work.build_graph(generate).astream(state):
            node, changes = step.popitem()
            print(f"{node} returned {changes or {}}")
            state |= changes or {}
        yield Text(state.get("reply", ""))

    return Agent(model, instructions=INSTRUCTIONS, middleware=[your_graph])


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
