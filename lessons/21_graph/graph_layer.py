"""Run the learner's graph inside a layer, so that a trace can show it."""

from typing import Any

from callnext import Layer, Next, Request, Text, Updates, collect
from callnext_tutor.checking.work import Work


def layer_of(work: Work) -> Layer:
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

    return your_graph
