"""Puts the finished diagrams of several outputs in one order, so that their gates are shared."""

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
        self._order, own = completed(self._order, diagram.order), set(diagram.order)
        order = tuple(variable for variable in self._order if variable in own)
        if order == diagram.order or len(order) > _MOST_LEVELS:
            return diagram
        try:
            other = _reordered(diagram, order)
        except LimitError:
            return diagram
        return other if other.size <= diagram.size else diagram


def _reordered(diagram: Diagram, order: Sequence[int]) -> Diagram:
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
