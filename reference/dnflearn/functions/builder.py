"""Building the gates of a netlist: logic, multiplexers and weighted votes."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence

from dnflearn.functions.gates import FALSE, TRUE, Graph, Wire, require_few_gates


class Builder:
    """Makes gates over ``n`` variables, whose wires are ``inputs``. No gate is made twice.

    >>> import numpy as np
    >>> gates = Builder(2)
    >>> gates.graph([gates.differ(*gates.inputs)]).simulate(np.uint8([[1, 0], [1, 1]])).tolist()
    [[True], [False]]
    """

    def __init__(self, n: int) -> None:
        self.inputs: Sequence[Wire] = range(2, 2 * n + 2, 2)
        self._first = n + 1
        self._gates: dict[tuple[Wire, Wire], Wire] = {}

    def graph(self, outputs: Sequence[Wire]) -> Graph:
        """Return the gates that some wires need."""
        return Graph(len(self.inputs), tuple(self._gates), ()).cone(outputs)

    def copy(self, graph: Graph, inputs: Sequence[Wire]) -> list[Wire]:
        """Return the outputs of a graph whose variables are given the wires ``inputs``."""
        wires = {0: FALSE} | {i + 1: inputs[i] for i in graph.variables}
        for node, (a, b) in enumerate(graph.gates, graph.n + 1):
            wires[node] = self.both(wires[a >> 1] ^ (a & 1), wires[b >> 1] ^ (b & 1))
        return [wires[wire >> 1] ^ (wire & 1) for wire in graph.outputs]

    def both(self, a: Wire, b: Wire) -> Wire:
        """Return a AND b."""
        if a < b:
            a, b = b, a
        if b in (FALSE, a ^ 1):
            return FALSE
        if b in (TRUE, a):
            return a
        require_few_gates(len(self._gates))
        return self._gates.setdefault((a, b), 2 * (self._first + len(self._gates)))

    def either(self, a: Wire, b: Wire) -> Wire:
        """Return a OR b."""
        return self.both(a ^ 1, b ^ 1) ^ 1

    def differ(self, a: Wire, b: Wire) -> Wire:
        """Return a XOR b."""
        return self.both(self.both(a, b) ^ 1, self.either(a, b))

    def choose(self, test: Wire, low: Wire, high: Wire) -> Wire:
        """Return ``high`` where ``test`` is true, and ``low`` elsewhere."""
        if low == high:
            return low
        if TRUE in (low, high):
            return self.either(test ^ 1, high) if low == TRUE else self.either(test, low)
        return self.either(self.both(test, high), self.both(test ^ 1, low))

    def all_of(self, wires: Iterable[Wire]) -> Wire:
        """Return the AND of any number of wires."""
        return _balanced(self.both, wires, TRUE)

    def any_of(self, wires: Iterable[Wire]) -> Wire:
        """Return the OR of any number of wires."""
        return _balanced(self.either, wires, FALSE)

    def parity(self, wires: Iterable[Wire]) -> Wire:
        """Return the XOR of any number of wires."""
        return _balanced(self.differ, wires, FALSE)

    def at_least(self, threshold: int, votes: Iterable[tuple[Wire, int]]) -> Wire:
        """Return whether the weights of the true wires, of either sign, sum to ``threshold``."""
        columns: defaultdict[int, deque[Wire]] = defaultdict(deque)
        for wire, weight in votes:
            threshold -= min(weight, 0)
            for digit in range(weight.bit_length()):
                if abs(weight) >> digit & 1:
                    columns[digit].append(wire ^ (weight < 0))
        if threshold <= 0:
            return TRUE
        reached, digit = TRUE, 0  # Whether the sum's lower digits are at least the threshold's.
        while columns or threshold >> digit:
            total, carries = self._added(columns.pop(digit, deque()))
            reached = (self.both if threshold >> digit & 1 else self.either)(total, reached)
            digit += 1
            if carries:
                columns[digit] += carries
        return reached

    def _added(self, column: deque[Wire]) -> tuple[Wire, list[Wire]]:
        """Add wires with full adders, and return the sum's lowest digit and the carries."""
        carries = []
        while len(column) > 1:
            a, b, c = column.popleft(), column.popleft(), column.popleft() if column else FALSE
            half = self.differ(a, b)
            column.append(self.differ(half, c))
            carries.append(self.either(self.both(a, b), self.both(half, c)))
        return column[0] if column else FALSE, carries


def _balanced(gate: Callable[[Wire, Wire], Wire], wires: Iterable[Wire], empty: Wire) -> Wire:
    level = list(wires) or [empty]
    while len(level) > 1:
        level = [*map(gate, level[::2], level[1::2]), *level[len(level) & ~1 :]]
    return level[0]
