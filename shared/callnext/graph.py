"""A graph of steps over one state, with LangGraph's names. One node runs at a time."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, get_origin, get_type_hints

START, END = "__start__", "__end__"
Node = Callable[[Any], Any]  # plain or async: reads the state, returns the keys to change
Edge = tuple[Node, Mapping[Any, str]]  # a router, and where each of its answers leads


class GraphRecursionError(RecursionError):
    """The graph took as many steps as it may, and had not reached END."""


class StateGraph:
    """Collects nodes and edges. `schema` is a TypedDict that names the keys of the state."""

    def __init__(self, schema: type) -> None:
        self.keys = get_type_hints(schema, include_extras=True)
        if any(get_origin(kind) is Annotated for kind in self.keys.values()):
            raise ValueError("This graph has no reducers. A node returns a key's whole new value.")
        self.nodes: dict[str, Node] = {}
        self.edges: dict[str, Edge] = {}

    def add_node(self, name: str, action: Node) -> None:
        if name in (START, END, *self.nodes) or not callable(action):
            raise ValueError(f"The node {name!r} needs a name of its own and a function.")
        self.nodes[name] = action

    def add_edge(self, source: str, target: str) -> None:
        self.add_conditional_edges(source, lambda state: target, [target])

    def add_conditional_edges(
        self, source: str, path: Node, path_map: Mapping[Any, str] | list[str] | None = None
    ) -> None:
        """After `source`, go where `path(state)` says, looked up in `path_map` if there is one."""
        if source in self.edges:
            raise ValueError(f"{source!r} already has a way out, and only one node runs at a time.")
        to = path_map if isinstance(path_map, Mapping) else {name: name for name in path_map or ()}
        self.edges[source] = path, to

    def compile(self) -> "Graph":
        anywhere = {name: name for name in (*self.nodes, END)}
        edges = {source: (path, dict(to or anywhere)) for source, (path, to) in self.edges.items()}
        targets = [target for _, to in edges.values() for target in to.values()]
        require(edges, [START, *self.nodes], "An edge leaves")
        require(targets, anywhere, "An edge leads to")
        for name in (START, *self.nodes):
            if name not in edges or name not in (START, *targets):
                raise ValueError(f"{name!r} has no edge {'to' if name in edges else 'from'} it.")
        return Graph(tuple(self.keys), dict(self.nodes), edges)


@dataclass(frozen=True)
class Graph:
    keys: tuple[str, ...]
    nodes: Mapping[str, Node]
    edges: Mapping[str, Edge]

    async def astream(self, state: Any, config: Any = None) -> AsyncIterator[dict[str, Any]]:
        """Yield {node: what it changed} for each step. `config` may set "recursion_limit"."""
        require(state := dict(state), self.keys, "The input has the key")
        at, limit = START, (config or {}).get("recursion_limit", 25)
        for _ in range(limit):
            path, to = self.edges[at]
            if isinstance(answer := await call(path, state), dict):
                raise TypeError(f"The router after {at!r} must return a name, and not a dict.")
            require([answer], to, f"The router after {at!r} chose")
            if (at := to[answer]) == END:
                return
            if not isinstance(update := await call(self.nodes[at], state), dict | None):
                raise TypeError(f"The node {at!r} must return a dict of the keys that it changes.")
            require(update or {}, self.keys, f"The node {at!r} returned the key")
            state |= update or {}
            yield {at: update or None}
        raise GraphRecursionError(f"Stopped at the limit of {limit} steps, after {at!r}.")

    async def ainvoke(self, state: Any, config: Any = None) -> dict[str, Any]:
        """Run to END, and return the final state."""
        final = dict(state)
        async for step in self.astream(state, config):
            final |= step.popitem()[1] or {}
        return final

    def invoke(self, state: Any, config: Any = None) -> dict[str, Any]:
        return asyncio.run(self.ainvoke(state, config))


async def call(function: Node, state: dict[str, Any]) -> Any:
    result = function(dict(state))  # a copy: only what a node returns counts
    return await result if inspect.isawaitable(result) else result


def require(names: Iterable[Any], known: Iterable[Any], what: str) -> None:
    if unknown := [name for name in names if name not in known]:
        listed = ", ".join({START: "START", END: "END"}.get(name, repr(name)) for name in known)
        fix = " That constant takes no quotes." if unknown[0] in ("START", "END") else ""
        raise ValueError(f"{what} {unknown[0]!r}, which is not one of [{listed}].{fix}")
