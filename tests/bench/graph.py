"""Lesson 21's graph, on callnext.graph and on LangGraph. The model's node answers at once."""

import asyncio
from pathlib import Path

from timing import duration, median_async, row

from callnext_tutor.course.loading import load

TARGET = 10


def generate(state):
    return {"reply": "Ask kim@example.org about it."}


async def main():
    import langgraph.graph  # after `timing` has turned its tracing off

    demo = load(Path(__file__).parents[2] / "lessons/21_graph/main.py")
    ours = demo.build_graph(generate)
    demo.StateGraph = langgraph.graph.StateGraph
    theirs = demo.build_graph(generate)

    print("One run of lesson 21's graph")
    for path, prompt in {"three nodes": "Who booked it?", "blocked": "My password?"}.items():
        state = {"prompt": prompt}
        assert await ours.ainvoke(state) == theirs.invoke(state)

        async def plain(state=state):
            theirs.invoke(state)

        here = await median_async(lambda state=state: ours.ainvoke(state))
        awaited = await median_async(lambda state=state: theirs.ainvoke(state))
        there = min(awaited, await median_async(plain))
        row(f"{path}: callnext", duration(here))
        row(f"{path}: LangGraph, faster of invoke and ainvoke", duration(there))
        ratio = there / here
        row(f"{path}: times faster", f"{ratio:.0f}×", f"at least {TARGET}×", ratio >= TARGET)


if __name__ == "__main__":
    asyncio.run(main())
