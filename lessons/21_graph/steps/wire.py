from callnext.graph import END, START


def route(state):
    return END if state["blocked_reason"] else "generate"


def add_edges(graph):
    graph.add_edge(START, "input_guardrail")
    graph.add_edge("input_guardrail", "generate")
    graph.add_edge("generate", END)
