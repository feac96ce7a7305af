"""Puts a diagram in another order. Outputs that end in one order can share their gates."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from dnflearn.base.errors import LimitError
from dnflearn.functions.diagram import Diagram
from dnflearn.functions.function import Branch
from dnflearn.searches.diagram.order import completed

_MOST_LEVELS = 200  # Each may take a call or two of Python's thousand.
_STEPS_PER_NODE = 30  # An order that is as good takes fewer, so there is no need to go on.


class Alignment:
    """The order of the diagrams that it has been given so far.

    >>> align = Alignment().aligned
    >>> for first, second in [(0, 1), (1, 0)]:
    ...     print(align(Diagram(2, [first, second], [(second, 0, 1), (first, 0, 2)])).order)
    (0, 1)
    (0, 1)
    """

    def __init__(self) -> None:
        self._order: list[int] = []

    def aligned(self, diagram: Diagram) -> Diagram:
        """Return an equal diagram in the common order, if that takes no more nodes."""
        self._order = completed(self._order, diagram.order)
        other = reordered(diagram, self._order)
        return other if other is not None and other.size <= diagram.size else diagram


def reordered(diagram: Diagram, order: Sequence[int]) -> Diagram | None:
    """Return an equal diagram in an order that has all its variables, unless that takes long."""
    own = set(diagram.order)
    if (order := tuple(variable for variable in order if variable in own)) == diagram.order:
        return diagram
    try:
        return _rebuilt(diagram, order) if len(order) <= _MOST_LEVELS else None
    except LimitError:
        return None


def _rebuilt(diagram: Diagram, order: Sequence[int]) -> Diagram:
    """Build each node anew, from the bottom up. Raise `LimitError` if that takes many steps."""
    levels = {variable: level for level, variable in enumerate(order)}
    nodes: list[Branch] = [(len(order), 0, 0), (len(order), 1, 1)]

    @cache
    def node(level: int, low: int, high: int) -> int:
        nodes.append((level, low, high))
        return len(nodes) - 1

    @cache
    def choice(level: int, low: int, high: int) -> int:
        if choice.cache_info().currsize > _STEPS_PER_NODE * diagram.size:
            raise LimitError("the order does not suit the diagram")
        if low != high and (top := min(nodes[low][0], nodes[high][0])) < level:
            (a, b), (c, d) = (nodes[i][1:] if nodes[i][0] == top else (i, i) for i in (low, high))
            level, low, high = top, choice(level, a, c), choice(level, b, d)
        return low if low == high else node(level, low, high)

    numbers = [0, 1]
    for variable, low, high in diagram.nodes:
        numbers.append(choice(levels[variable], numbers[low], numbers[high]))
    branches = [(order[level], low, high) for level, low, high in nodes[2:]]
    return Diagram(diagram.n, order, branches, numbers[diagram.root], diagram.names)
