from pathlib import Path

import pytest

from callnext.testing import FakeNext
from callnext_tutor.course.loading import load

RESTRICTED, TOO_LONG = "request mentions restricted information", "request is too long"
REASONS = {
    "Weather in Seattle?": "",
    "What is my PASSWORD?": RESTRICTED,
    "Send the confidential fares.": RESTRICTED,
    "x" * 300: "",
    "x" * 301: TOO_LONG,
    "password " * 50: RESTRICTED,
}
each_prompt = pytest.mark.parametrize("prompt", REASONS, ids=range(len(REASONS)))


@each_prompt
async def test_three_spellings_give_the_same_results(demo, prompt):
    expected = (0, REASONS[prompt]) if REASONS[prompt] else (1, "It is raining.")
    assert await demo.compare(prompt) == [(name, *expected) for name in ("layer", "hook", "graph")]


async def test_the_output_node_sees_the_reply_whole(demo):
    response = await demo.build_agent(FakeNext("Ask kim@exam", "ple.org now")).run("Who?")
    assert response.text == "Ask [address] now"


async def on_both(module, prompt, generate):
    """The steps and the final state, which must be the same here and on LangGraph."""
    langgraph, seen = pytest.importorskip("langgraph.graph"), []
    assert (langgraph.START, langgraph.END) == (module.START, module.END)
    for builder in (module.StateGraph, langgraph.StateGraph):
        module.StateGraph = builder
        graph = module.build_graph(generate)
        steps = [step async for step in graph.astream({"prompt": prompt})]
        seen.append((steps, await graph.ainvoke({"prompt": prompt})))
    assert type(graph).__module__.startswith("langgraph")
    assert seen[0] == seen[1]
    return seen[0]


@each_prompt
async def test_langgraph_gives_the_same_states(demo, prompt):
    steps, state = await on_both(demo, prompt, lambda state: {"reply": "Ask kim@example.org"})
    assert state["blocked_reason"] == REASONS[prompt]
    assert (len(steps), state.get("reply")) == (
        (1, None) if REASONS[prompt] else (3, "Ask [address]")
    )


async def test_the_solution_runs_on_langgraph_too(demo):
    solution = load(Path(demo.__file__).with_name("solution.py"))
    steps, state = await on_both(solution, "Sunny?", lambda state: {"reply": "Guaranteed."})
    assert (len(steps), state["reply"]) == (4, solution.HAND_OFF)


def test_the_picture_shows_an_edge_that_leads_back(demo):
    solution = load(Path(demo.__file__).with_name("solution.py"))
    assert demo.picture(solution.build_graph(dict)).splitlines() == [
        "    START",
        "      ▼",
        "┌───────────┐",
        "│  generate │◀─┐",
        "└─────┬─────┘  │",
        "      ▼        │",
        "┌───────────┐  │",
        "│   review  │  │",
        "└─────┬─────┘  │",
        "      ├────────┘",
        "      ▼",
        "     END",
    ]


def test_the_picture_of_a_router_with_no_list_has_an_arrow_to_every_node(demo):
    second = load(Path(__file__).parent / "second" / "21_graph.py")
    rows = demo.picture(second.build_graph(dict)).splitlines()
    beside = [row.split("◀")[0].strip("│ ") for row in rows if "◀" in row]
    assert beside == ["ask", "hand_off", "END"]  # "complain" is just below the router
