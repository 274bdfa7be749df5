"""Draw a compiled graph as boxes and arrows, from its nodes and edges."""

from collections import defaultdict
from itertools import pairwise

from callnext.graph import END, START, Graph

# The character for a cell, by the sides that lines touch.
SIDES = ["NS", "EW", "ES", "SW", "EN", "NW", "ENS", "NSW", "ESW", "ENW"]
LINES = dict(zip(map(frozenset, SIDES), "│─┌┐└┘├┤┬┴", strict=True))
LINES |= {frozenset("ENSW"): "┼", frozenset("E"): "◀"}  # "E" ends an arrow
Cell = tuple[int, int]  # a row and a column


def picture(graph: Graph) -> str:
    """Nodes stand in a column. Other edges pass by in lanes on the right."""
    order = [START, *graph.nodes, END]
    width = max(map(len, ["START", *graph.nodes])) // 2 * 2 + 5
    middle = width // 2
    rows: list[str] = []
    arrives: dict[str, int] = {}
    detours: list[tuple[int, str]] = []
    sides: dict[Cell, set[str]] = defaultdict(set)

    for name, below in pairwise(order):
        arrives[name] = len(rows) + 1
        rows += ["START".center(width)] if name == START else box(name, width)
        targets = dict.fromkeys(graph.edges[name][1].values())
        if others := [each for each in targets if each != below]:
            detours += [(len(rows), each) for each in others]
            sides[len(rows), middle] |= set("NS" if below in targets else "N")
            rows.append("")
        if below in targets:
            rows.append("▼".center(width))
    arrives[END] = len(rows)
    rows.append("END".center(width))

    lanes = list(dict.fromkeys(target for _, target in detours))
    grid = [list(row.ljust(width + 2 * len(lanes) + 2)) for row in rows]
    for leaves, target in detours:
        lane, row = width + 2 + 2 * lanes.index(target), arrives[target]
        tip = len(rows[row].rstrip()) + (target == END)
        corners = [(leaves, middle), (leaves, lane), (row, lane), (row, tip)]
        for start, end in pairwise(corners):
            join(sides, start, end)
    for (row, column), touched in sides.items():
        grid[row][column] = LINES[frozenset(touched)]
    return "\n".join("".join(row).rstrip() for row in grid)


def box(name: str, width: int) -> list[str]:
    inside = width - 2
    return [
        f"┌{'─' * inside}┐",
        f"│{name.center(inside)}│",
        f"└{'┬'.center(inside, '─')}┘",
    ]


def join(sides: dict[Cell, set[str]], start: Cell, end: Cell) -> None:
    """Add a straight line between two cells."""
    (top, left), (bottom, right) = sorted([start, end])
    for row in range(top, bottom):
        sides[row, left].add("S")
        sides[row + 1, left].add("N")
    for column in range(left, right):
        sides[top, column].add("E")
        sides[top, column + 1].add("W")
