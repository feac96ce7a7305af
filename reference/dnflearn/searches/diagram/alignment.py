"""Puts a diagram in another order. Outputs that end in one order can share their gates."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from dnflearn.base.errors import LimitError
from dnflearn.functions.diagram import Diagram
from dnflearn.functions.function import Branch
from dnflearn.searches.diagram.order import completed

_MOST_LEVELS = 200  # Each may take two of the thousand calls that Python can nest.
_STEPS_PER_NODE = 30  # An order that is as good takes fewer, so there is no need to go on.


def aligned(diagrams: Mapping[int, Diagram]) -> dict[int, Diagram]:
    """Return equal diagrams, each in the order of the smaller ones if that takes no more nodes.

    >>> both = {v: Diagram(2, [v, 1 - v], [(1 - v, 0, 1), (v, 0, 2)]) for v in range(2)}
    >>> [diagram.order for diagram in aligned(both).values()]
    [(0, 1), (0, 1)]
    """
    result, order = dict(diagrams), list[int]()
    for key, diagram in sorted(diagrams.items(), key=lambda pair: pair[1].size):
        other = reordered(diagram, completed(order, diagram.order))
        if other is not None and other.size <= diagram.size:
            result[key] = other
        order = completed(result[key].order, order)
    return result


def reordered(diagram: Diagram, order: Sequence[int]) -> Diagram | None:
    """Return an equal diagram in an order that has all its variables, unless that takes long."""
    own = set(diagram.order)
    if (order := tuple(variable for variable in order if variable in own)) == diagram.order:
        return diagram
    if len(order) > _MOST_LEVELS:
        return None
    levels = {variable: level for level, variable in enumerate(order)}
    builder, numbers = _Builder(len(order), _STEPS_PER_NODE * diagram.size), [0, 1]
    try:
        for variable, low, high in diagram.nodes:
            numbers.append(builder.choice(levels[variable], numbers[low], numbers[high]))
    except LimitError:
        return None
    nodes = [(order[level], low, high) for level, low, high in builder.nodes[2:]]
    return Diagram(diagram.n, order, nodes, numbers[diagram.root], diagram.names)


class _Builder:
    """Distinct nodes over so many levels. It raises `LimitError` after so many steps."""

    def __init__(self, levels: int, steps: int) -> None:
        self.nodes: list[Branch] = [(levels, 0, 0), (levels, 1, 1)]
        self._made: dict[Branch, int] = {}
        self._steps = steps

    def choice(self, level: int, low: int, high: int) -> int:
        """Return the node that chooses between two others by a level, which may lie below them."""
        if low != high and (level, low, high) not in self._made:
            self._made[level, low, high] = self._new(level, low, high)
        return self._made.get((level, low, high), low)

    def _new(self, level: int, low: int, high: int) -> int:
        if len(self._made) > self._steps:
            raise LimitError("the order does not suit the diagram")
        nodes = self.nodes
        if (top := min(nodes[low][0], nodes[high][0])) > level:
            nodes.append((level, low, high))
            return len(nodes) - 1
        (a, b), (c, d) = (nodes[i][1:] if nodes[i][0] == top else (i, i) for i in (low, high))
        return self.choice(top, self.choice(level, a, c), self.choice(level, b, d))
