"""Decision trees."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.types import Bits, Booleans
from dnflearn.functions.builder import Builder
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import (
    BooleanFunction,
    Counting,
    Shape,
    counted,
)
from dnflearn.functions.gates import Wire
from dnflearn.functions.storable import (
    Document,
)

Node: TypeAlias = "bool | tuple[int, Node, Node]"
"""A leaf's truth value, or ``(variable, subtree if it is 0, subtree if it is 1)``."""

MAX_DEPTH = 256  # Checking and saving a tree recurse, and Python allows 1,000 frames.
MAX_LEAVES = 1 << 20  # Shared subtrees let a short description have exponentially many.


class DecisionTree(BooleanFunction, kind="tree"):
    """A decision tree, given as nested ``(variable, if_zero, if_one)`` with Boolean leaves.

    Parameters
    ----------
    n
        The number of variables.
    root
        A leaf, True or False, or ``(variable, if_zero, if_one)``.
    names
        The variables' names. By default they are ``x0``, ``x1``, ...

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> print(DecisionTree(3, (0, False, (2, True, False))).to_dnf())
    x0 & ~x2
    """

    def __init__(self, n: int, root: Node, names: Iterable[str] | None = None) -> None:
        super().__init__(n, names)
        self._leaves = 0
        self.root: Node = self._checked(root, 0)

    def _checked(self, node: object, depth: int) -> Node:
        if depth > MAX_DEPTH or self._leaves >= MAX_LEAVES:
            raise LimitError(
                f"a decision tree may have depth {MAX_DEPTH} and {MAX_LEAVES:,} leaves at most"
            )
        if isinstance(node, tuple | list):
            if len(node) == 3:
                variable = validation.integer("a node's variable", node[0], 0, self.n - 1)
                low, high = self._checked(node[1], depth + 1), self._checked(node[2], depth + 1)
                return variable, low, high
        elif node in (0, 1):
            self._leaves += 1
            return bool(node)
        raise ParameterError(
            f"a node is True, False or (variable, if_zero, if_one), not {reprlib.repr(node)}"
        )

    @property
    def size(self) -> int:
        """The number of leaves."""
        return self._leaves

    def to_dnf(self) -> DNF:
        """Return the disjoint DNF with one term for each reachable true leaf."""
        return self._dnf

    @cached_property
    def _dnf(self) -> DNF:
        return DNF(self.n, _true_paths(self.root, {}), self.names)

    def evaluate(self, bits: Bits) -> Booleans:
        return self._dnf.evaluate(bits)

    def description(self) -> Node:
        return self.root

    def fields(self) -> dict[str, object]:
        return super().fields() | {"root": self.root}

    @classmethod
    def from_fields(cls, fields: Document) -> DecisionTree:
        return DecisionTree(fields["n"], fields["root"], fields["names"])

    def mentioned(self) -> set[int]:
        return self._dnf.mentioned()

    def counted_by(self, counting: Counting[Shape]) -> Shape:
        return counting.terms(self._dnf.terms, known_disjoint=True)

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        def wire(node: Node) -> Wire:
            if isinstance(node, bool):
                return int(node)
            return gates.choose(inputs[node[0]], wire(node[1]), wire(node[2]))

        return wire(self.root)

    def summary(self) -> str:
        return f"decision tree of {counted(self.size, 'leaf', 'leaves')}"


def _true_paths(node: Node, path: dict[int, int]) -> Iterator[dict[int, int]]:
    if isinstance(node, bool):
        if node:
            yield path
        return
    variable, low, high = node
    for value, child in enumerate((low, high)):
        if path.get(variable, value) == value:
            yield from _true_paths(child, {**path, variable: value})
