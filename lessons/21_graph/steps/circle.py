from callnext.graph import END


def review(state):
    if state["reply"] == "":
        return {"again": True}
    return {}


def route(state):  # the router after review
    return "generate" if state.get("again") else END
