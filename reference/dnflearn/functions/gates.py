"""And-inverter graphs: the gates of a netlist, and how to simulate them.

A wire is numbered as in AIGER. Node 0 is false, the nodes from 1 to n are the variables, and each
later node is the AND of two earlier wires. Wire ``2 * k`` is node k, and ``wire ^ 1`` its negation.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from dnflearn.base.errors import LimitError
from dnflearn.base.points import blocks, from_integers, pack, to_integers, unpack
from dnflearn.base.types import Bits, Booleans

Wire: TypeAlias = int
_Step: TypeAlias = tuple[Callable[[int, int], int], int, int]

FALSE, TRUE = 0, 1
MAX_GATES = 2_000_000  # About 500 MB and a few seconds to build.

_BLOCK_POINTS = 1 << 13  # Enough to hide the interpreter, and the inputs transpose in the cache.
_WORKING_BITS = 1 << 29  # Every gate's values are held at once, in at most 64 MiB.


def require_few_gates(count: int) -> None:
    """Refuse a netlist past the limit."""
    if count > MAX_GATES:
        raise LimitError(f"the netlist is past the limit of {MAX_GATES:,} gates")


@dataclass(frozen=True)
class Graph:
    """AND gates over ``n`` variables, each after the gates that it reads, and the output wires."""

    n: int
    gates: tuple[tuple[Wire, Wire], ...]
    outputs: tuple[Wire, ...]

    def cone(self, outputs: Sequence[Wire]) -> Graph:
        """Return the graph of some wires, without the gates that they do not read."""
        needed, waiting = set(), [wire >> 1 for wire in outputs]
        while waiting:
            if (node := waiting.pop()) > self.n and node not in needed:
                needed.add(node)
                waiting += [wire >> 1 for wire in self.gates[node - self.n - 1]]
        numbers = {node: k for k, node in enumerate(sorted(needed), self.n + 1)}

        def moved(wire: Wire) -> Wire:
            return 2 * numbers.get(wire >> 1, wire >> 1) + (wire & 1)

        kept = (self.gates[node - self.n - 1] for node in numbers)
        gates = tuple((moved(a), moved(b)) for a, b in kept)
        return Graph(self.n, gates, tuple(map(moved, outputs)))

    @cached_property
    def variables(self) -> list[int]:
        """The variables that a gate or an output reads, in increasing order."""
        nodes = {wire >> 1 for wires in (*self.gates, self.outputs) for wire in wires}
        return sorted(node - 1 for node in nodes if 0 < node <= self.n)

    @cached_property
    def _program(self) -> tuple[list[_Step], list[int]]:
        """Steps that each append a value to false, true and the variables; the outputs' places."""
        places = {FALSE: 0, TRUE: 1} | {2 * i + 2: k for k, i in enumerate(self.variables, 2)}
        steps: list[_Step] = []

        def place(wire: Wire) -> int:
            if wire not in places:
                steps.append((operator.xor, places[wire ^ 1], 1))
                places[wire] = len(places)
            return places[wire]

        for node, (a, b) in enumerate(self.gates, self.n + 1):
            negated = a not in places and b not in places  # Then an OR saves two negations.
            operation = operator.or_ if negated else operator.and_
            steps.append((operation, place(a ^ negated), place(b ^ negated)))
            places[2 * node + negated] = len(places)
        return steps, [place(wire) for wire in self.outputs]

    def simulate(self, bits: Bits) -> Booleans:
        """Return a row of outputs for each point.

        A wire's values are one Python integer with a bit for each point. An operation on it starts
        ten times faster than one of NumPy's, which small batches and deep circuits need.
        """
        steps, outputs = self._program
        result = np.empty((len(bits), len(outputs)), np.bool_)
        held = 2 + len(self.variables) + len(steps)
        for block in blocks(len(bits), min(_BLOCK_POINTS, _WORKING_BITS // held)):
            m = block.stop - block.start
            values = [0, (1 << m) - 1, *to_integers(pack(bits[block].T[self.variables]))]
            for operation, a, b in steps:
                values.append(operation(values[a], values[b]))
            result[block] = unpack(from_integers([values[k] for k in outputs], m), m).T
        return result
