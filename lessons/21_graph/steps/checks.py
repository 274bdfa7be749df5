from typing import TypedDict

from callnext.graph import START, GraphRecursionError, StateGraph


class State(TypedDict, total=False):
    blocked_reason: str
    reply: str
    again: bool


def final_state(work, reason):
    graph = StateGraph(State)
    graph.add_node("input_guardrail", lambda _: {"blocked_reason": reason})
    graph.add_node("generate", lambda _: {"reply": "An answer."})
    work.add_edges(graph)
    return graph.compile().invoke({})


def test_wire(work):
    """`generate` runs only if there is no reason to block"""
    assert "reply" not in final_state(work, "request is too long"), (
        '`input_guardrail` wrote the reason "request is too long", and `generate` ran anyway. '
        "A plain edge never reads the state. Which edge should ask `route`?"
    )
    assert "reply" in final_state(work, ""), (
        "`blocked_reason` was empty, but `generate` did not run. Let `route` choose the way."
    )


def test_circle(work):
    """The graph tries again once, and then ends"""
    replies = iter([""])
    graph = StateGraph(State)
    graph.add_node("generate", lambda _: {"reply": next(replies, "Hello.")})
    graph.add_node("review", work.review)
    graph.add_edge(START, "generate")
    graph.add_edge("generate", "review")
    graph.add_conditional_edges("review", work.route)
    try:
        reply = graph.compile().invoke({})["reply"]
    except GraphRecursionError:
        raise AssertionError(
            'The second reply was "Hello.", but the graph went round until its limit of 25 steps. '
            "What is `again` after `review` has seen the good reply?"
        ) from None
    assert reply == "Hello.", (
        "The first reply was empty, and the graph ended with it. It should go back to `generate`."
    )
