"""Lesson 21: a graph that sends a bad answer back once."""

from typing import TypedDict

from callnext.graph import END, START, Graph, Node, StateGraph

FEEDBACK = "Say that again without promising anything."
HAND_OFF = "A colleague will answer you shortly."


class State(TypedDict, total=False):
    prompt: str  # the only key that is there at the start
    reply: str  # generate writes it
    feedback: str  # generate reads it, if it is there
    retried: bool  # for your own use; add more keys if you like


def review(state: State) -> State:
    if "guarantee" not in state["reply"].lower():
        # A key keeps its value until a node changes it, so clear this one.
        return {"feedback": ""}
    if state.get("retried"):
        return {"feedback": "", "reply": HAND_OFF}
    # The count goes in the state, which belongs to this run alone.
    return {"feedback": FEEDBACK, "retried": True}


def route(state: State) -> str:
    return "generate" if state["feedback"] else END


def build_graph(generate: Node) -> Graph:
    graph = StateGraph(State)
    graph.add_node("generate", generate)
    graph.add_node("review", review)
    graph.add_edge(START, "generate")
    graph.add_edge("generate", "review")
    # An edge that leads back is like a layer that uses call_next again.
    graph.add_conditional_edges("review", route, ["generate", END])
    return graph.compile()
