"""Ordered binary decision diagrams."""

from __future__ import annotations

import reprlib
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import blocks, pack, unpack
from dnflearn.base.types import Bits, Booleans, Indices, Packed
from dnflearn.functions.builder import Builder
from dnflearn.functions.covers import Work
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction, Branch, Counting, Shape, counted, quoted
from dnflearn.functions.gates import FALSE, TRUE, Wire
from dnflearn.functions.storable import Document

_WORKING_WORDS = 1 << 19  # Every node's values on a block of points take 4 MiB.


class Diagram(BooleanFunction, kind="diagram"):
    """An ordered decision diagram: a decision tree whose equal parts are shared.

    It stays small for comparisons, sums and selections, where a DNF cannot. Repeated, idle and
    unreachable nodes are dropped, so two diagrams with one order are equal if their functions are.

    Parameters
    ----------
    n : int
        The number of variables.
    order : sequence of int
        The order in which every path tests the variables. It may leave out those never tested.
    nodes : iterable of (variable, if_zero, if_one)
        The numbers 0 and 1 stand for false and true, and the nodes are numbered from 2. A node
        comes after its two children.
    root : int, optional
        The number of the node at which paths begin. The default is the last.
    names : iterable of str, optional
        The names of the variables.

    Raises
    ------
    ParameterError
        If a node is malformed, or a path breaks the order.

    Examples
    --------
    >>> majority = Diagram(3, [0, 1, 2], [(2, 0, 1), (1, 0, 2), (1, 2, 1), (0, 3, 4)])
    >>> print(majority)
    decision diagram of 4 nodes
      #1 = x0 ? #3 : #2
      #2 = x1 & x2
      #3 = x1 | x2
    >>> print(majority.to_dnf())
    ~x0 & x1 & x2 | x0 & ~x1 & x2 | x0 & x1
    """

    def __init__(
        self,
        n: int,
        order: Sequence[int],
        nodes: Iterable[Branch],
        root: int | None = None,
        names: Iterable[str] | None = None,
    ) -> None:
        super().__init__(n, names)
        validation.frequency(order, self.n)
        level = {int(variable): i for i, variable in enumerate(order)}
        distinct, numbers = _reduced(nodes, level)
        last = len(numbers) - 1
        top = numbers[last if root is None else validation.integer("root", root, 0, last)]
        self.nodes: tuple[Branch, ...] = _reachable(distinct, top, level)
        self.root: int = len(self.nodes) + 1 if self.nodes else top
        self.order: tuple[int, ...] = tuple(dict.fromkeys(v for v, _, _ in reversed(self.nodes)))

    @property
    def size(self) -> int:
        """The number of nodes, without false and true."""
        return len(self.nodes)

    @cached_property
    def _levels(self) -> list[tuple[slice, Indices, Indices]]:
        """From the bottom up, each level's nodes with their children."""
        levels, start = [], 2
        for _, nodes in groupby(self.nodes, key=lambda node: node[0]):
            _, low, high = np.array(list(nodes)).T
            levels.append((slice(start, start := start + len(low)), low, high))
        return levels

    def evaluate(self, bits: Bits) -> Booleans:
        words = self.evaluate_sliced(pack(bits.T[list(self.order)]))
        return unpack(words[None], len(bits)).view(np.bool_).ravel()

    def evaluate_sliced(self, columns: Packed) -> Packed:
        """Return the values, 64 to a word, given such a row for each variable of the order."""
        result = np.empty(columns.shape[1], np.uint64)
        for block in blocks(len(result), _WORKING_WORDS // (2 + self.size)):
            values = np.zeros((2 + self.size, block.stop - block.start), np.uint64)
            values[1] = ~values[0]
            for column, (nodes, low, high) in zip(columns[::-1, block], self._levels, strict=True):
                values[nodes] = values[low] & ~column | values[high] & column
            result[block] = values[self.root]
        return result

    def to_dnf(self) -> DNF:
        """Return the disjoint DNF with a term for each path to true.

        The paths can be exponentially many; past 20 million literals it raises `LimitError`.
        """
        paths, literals = [0, 1], [0, 0]
        for _, low, high in self.nodes:
            paths.append(paths[low] + paths[high])
            literals.append(literals[low] + literals[high] + paths[-1])
        Work().spend(literals[self.root])
        terms, pending = [], [(self.root, dict[int, int]())]
        while pending:
            node, path = pending.pop()
            if node == 1:
                terms.append(path)
            elif node:
                variable, low, high = self.nodes[node - 2]
                pending += [(high, path | {variable: 1}), (low, path | {variable: 0})]
        return DNF(self.n, terms, self.names)

    def description(self) -> Hashable:
        return self.nodes, self.root

    def fields(self) -> dict[str, object]:
        return super().fields() | {"order": self.order, "nodes": self.nodes, "root": self.root}

    @classmethod
    def from_fields(cls, fields: Document) -> Diagram:
        return Diagram(*(fields[key] for key in ("n", "order", "nodes", "root", "names")))

    def mentioned(self) -> set[int]:
        return set(self.order)

    def counted_by(self, counting: Counting[Shape]) -> Shape:
        return counting.diagram(self.nodes, self.root)

    def negated(self) -> Diagram:
        def swapped(node: int) -> int:
            return node ^ (node < 2)

        nodes = [(variable, swapped(low), swapped(high)) for variable, low, high in self.nodes]
        return Diagram(self.n, self.order, nodes, swapped(self.root), self.names)

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        wires = [FALSE, TRUE]
        for variable, low, high in self.nodes:
            wires.append(gates.choose(inputs[variable], wires[low], wires[high]))
        return wires[self.root]

    def renumbered(
        self, variables: Sequence[int], n: int, names: tuple[str, ...] | None
    ) -> Diagram:
        nodes = [(variables[variable], low, high) for variable, low, high in self.nodes]
        return Diagram(n, [variables[i] for i in self.order], nodes, self.root, names)

    def summary(self) -> str:
        return f"decision diagram of {counted(self.size, 'node')}"

    def lines(self) -> list[str]:
        """Define the nodes from the root, ``#1``, down. A mere literal is written where used."""
        texts, lines = ["false", "true"], []
        for number, (variable, low, high) in enumerate(self.nodes, 2):
            text = _choice(quoted(self.name(variable)), low, high, texts)
            is_literal = max(low, high) < 2 and number != self.root
            texts.append(text if is_literal else f"#{self.root + 1 - number}")
            lines += [] if is_literal else [f"  {texts[-1]} = {text}"]
        return lines[::-1] or [f"  {texts[self.root]}"]

    def __str__(self) -> str:
        return self.text()


def _choice(test: str, low: int, high: int, texts: Sequence[str]) -> str:
    """Write a node as a literal, an AND or an OR if it is one, and otherwise as a choice."""
    if min(low, high) > 1:
        return f"{test} ? {texts[high]} : {texts[low]}"
    literal = test if low == 0 or high == 1 else f"~{test}"
    if max(low, high) < 2:
        return literal
    return f"{literal} {'&|'[min(low, high)]} {texts[max(low, high)]}"


def _reduced(nodes: Iterable[Branch], level: dict[int, int]) -> tuple[list[Branch], list[int]]:
    """Check the nodes. Return the distinct ones that matter, and each old number's new one."""
    distinct: dict[Branch, int] = {}
    numbers, levels = [0, 1], [len(level)] * 2
    for node in nodes:
        if not isinstance(node, tuple | list) or len(node) != 3:
            raise ParameterError(f"a node is (variable, if_zero, if_one), not {reprlib.repr(node)}")
        variable = validation.integer("a node's variable", node[0])
        low, high = (validation.integer("a child", i, 0, len(numbers) - 1) for i in node[1:])
        if level.get(variable, len(level)) >= min(levels[low], levels[high]):
            raise ParameterError(
                f"node {len(numbers)} tests variable {variable}, which must be in the order, "
                "and before the variables of the node's children"
            )
        key = variable, numbers[low], numbers[high]
        numbers.append(key[1] if key[1] == key[2] else distinct.setdefault(key, len(distinct) + 2))
        levels.append(level[variable])
    return list(distinct), numbers


def _reachable(nodes: list[Branch], root: int, level: dict[int, int]) -> tuple[Branch, ...]:
    """Renumber the nodes under a root, level by level from the bottom up."""
    seen: dict[int, Branch] = {}
    pending = [root]
    while pending:
        if (node := pending.pop()) > 1 and node not in seen:
            _, low, high = seen[node] = nodes[node - 2]
            pending += [high, low]
    ranked = sorted(seen, key=lambda node: level[seen[node][0]])[::-1]
    numbers = {0: 0, 1: 1} | {node: i for i, node in enumerate(ranked, 2)}
    return tuple((v, numbers[low], numbers[high]) for v, low, high in map(seen.__getitem__, ranked))
