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
    """A reply is bad if it contains "guarantee", in any letter case.

    The first bad reply goes back to generate, with FEEDBACK as `feedback`.
    A second is replaced by HAND_OFF. A good reply is left as it is.
    """
    return {}


def build_graph(generate: Node) -> Graph:
    """Wire generate and review. One graph serves many runs, even at once."""
    graph = StateGraph(State)
    graph.add_node("generate", generate)
    graph.add_edge(START, "generate")
    graph.add_edge("generate", END)
    return graph.compile()
