"""Counting on gates: their true points, and the variable orders that their wiring suggests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import and_
from typing import ClassVar

from dnflearn.counting.spaces import Points, Space
from dnflearn.functions.builder import Builder
from dnflearn.functions.gates import Graph


@dataclass(frozen=True)
class Network:
    """A graph of gates with one output."""

    graph: Graph
    table_variables: ClassVar[int] = 20  # A gate on tables then costs less than most on diagrams.

    @property
    def masks(self) -> list[int]:
        """The variables of each part."""
        return [1 << variable for variable in self.graph.variables]

    def build(self, space: Space[Points]) -> Points:
        """Return the true points, keeping a gate's only until its last reader has them."""
        graph: Graph = self.graph
        held = 0
        readers = Counter(wire >> 1 for pair in (*graph.gates, graph.outputs) for wire in pair)
        sets = {0: space.false} | {i + 1: space.literal(space.level[i], 1) for i in graph.variables}

        def read(wire: int) -> Points:
            readers[wire >> 1] -= 1
            points = sets[wire >> 1] if readers[wire >> 1] else sets.pop(wire >> 1)
            return space.negation(points) if wire & 1 else points

        for node, (a, b) in enumerate(graph.gates, graph.n + 1):
            sets[node] = space.apply(and_, read(a), read(b))
            space.work.hold((len(sets) - held) * space.set_bytes)
            held = len(sets)
        space.work.hold(-held * space.set_bytes)
        return read(graph.outputs[0])

    def miter(self, other: Network) -> Network:
        """Return the gates that are true where two networks differ. Equal gates are merged."""
        gates = Builder(self.graph.n)
        (a,), (b,) = gates.copy(self.graph, gates.inputs), gates.copy(other.graph, gates.inputs)
        return Network(gates.graph([gates.differ(a, b)]))

    @cached_property
    def orders(self) -> list[list[int]]:
        """Orders of its variables, of which one is often good."""
        walk = list(self._depth_first())
        weight = self._weights()
        return [walk[::-1], sorted(walk, key=lambda i: -weight[i + 1]), walk]

    def _depth_first(self) -> Iterator[int]:
        """Yield the variables as a walk from the output meets them, taking deeper gates first."""
        graph, depth = self.graph, Counter[int]()
        for node, (a, b) in enumerate(graph.gates, graph.n + 1):
            depth[node] = 1 + max(depth[a >> 1], depth[b >> 1])
        seen, waiting = {0}, [graph.outputs[0] >> 1]
        while waiting:
            if (node := waiting.pop()) in seen:
                continue
            seen.add(node)
            if node <= graph.n:
                yield node - 1
            else:
                children = (wire >> 1 for wire in graph.gates[node - graph.n - 1])
                waiting += sorted(children, key=depth.__getitem__)

    def _weights(self) -> dict[int, float]:
        """Return what reaches each node if the output has 1 and each gate halves its share."""
        graph = self.graph
        weight = dict.fromkeys([0, *(i + 1 for i in graph.variables)], 0.0)
        weight[graph.outputs[0] >> 1] = 1.0
        for node in reversed(range(graph.n + 1, graph.n + 1 + len(graph.gates))):
            for wire in graph.gates[node - graph.n - 1]:
                weight[wire >> 1] = weight.get(wire >> 1, 0.0) + weight[node] / 2
        return weight
