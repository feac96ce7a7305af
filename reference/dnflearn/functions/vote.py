"""Weighted votes of single variables: majorities and thresholds."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import accumulate
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits, Booleans, Frequency
from dnflearn.functions.builder import Builder
from dnflearn.functions.covers import Work
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction, Counting, Shape, counted, quoted
from dnflearn.functions.gates import Wire
from dnflearn.functions.storable import Document, mapping

MAX_WEIGHT = 1 << 40  # A million of them add up within a machine word.

_LINE_WIDTH = 76  # With its indent, a line fits a terminal.


class Vote(BooleanFunction, kind="vote"):
    """True where the weights of the literals that hold add up to at least a threshold.

    Parameters
    ----------
    n
        The number of variables.
    weights
        An integer for each variable that votes. A negative one is the weight of its negation.
    threshold
        The total weight that is needed.
    names
        The variables' names.

    Raises
    ------
    ParameterError
        If a variable is out of range, or a number is not an integer or is too large.

    Examples
    --------
    >>> vote = Vote(4, {0: 1, 1: 1, 2: -1, 3: 2}, 3, ["a", "b", "c", "d"])
    >>> print(vote)
    at least 3 of a, b, ~c, 2*d
    >>> vote.predict([[0, 0, 0, 1], [1, 1, 1, 0]]).tolist()
    [True, False]
    """

    def __init__(
        self, n: int, weights: Mapping[int, int], threshold: int, names: Iterable[str] | None = None
    ) -> None:
        super().__init__(n, names)
        if not isinstance(weights, Mapping):
            raise ParameterError("give the weights as a dict, such as {0: 1, 5: -2}")
        checked = {
            i: validation.integer("a weight", weights[i], -MAX_WEIGHT, MAX_WEIGHT)
            for i in validation.frequency(weights, self.n)
        }
        self._weights = {i: weight for i, weight in checked.items() if weight}
        self.threshold = validation.integer("threshold", threshold, -(1 << 62), 1 << 62)

    @property
    def weights(self) -> Mapping[int, int]:
        """The non-zero weights, read-only."""
        return MappingProxyType(self._weights)

    @property
    def size(self) -> int:
        """The number of variables that vote."""
        return len(self._weights)

    @property
    def _least_sum(self) -> int:
        """The threshold on the sum of the signed weights of the variables that are 1."""
        return self.threshold + sum(min(weight, 0) for weight in self._weights.values())

    def evaluate(self, bits: Bits) -> Booleans:
        weights = np.array(list(self._weights.values()), np.int64)
        sums: NDArray[np.int64] = np.einsum(
            "ij,j->i", bits.take(list(self._weights), axis=1), weights
        )
        return sums >= self._least_sum

    def description(self) -> Hashable:
        return tuple(self._weights.items()), self.threshold

    def fields(self) -> dict[str, object]:
        return super().fields() | {"weights": [*self._weights.items()], "threshold": self.threshold}

    @classmethod
    def from_fields(cls, fields: Document) -> Vote:
        return Vote(fields["n"], mapping(fields["weights"]), fields["threshold"], fields["names"])

    def to_dnf(self) -> DNF:
        """Return a term for each least set of literals that is enough, or raise `LimitError`."""
        voters, work = sorted(self._weights.items(), key=lambda pair: -abs(pair[1])), Work()
        still = [*accumulate((abs(weight) for _, weight in reversed(voters)), initial=0)][::-1]
        terms, pending = [], [(0, self.threshold, dict[int, int]())]
        while pending:
            k, needed, term = pending.pop()
            work.spend(len(term) + 1)
            if needed <= 0:
                terms.append(term)
            elif needed <= still[k]:
                i, weight = voters[k]
                taken = k + 1, needed - abs(weight), term | {i: int(weight > 0)}
                pending += [(k + 1, needed, term), taken]
        return DNF(self.n, terms, self.names)

    def mentioned(self) -> set[int]:
        return set(self._weights)

    def counted_by(self, counting: Counting[Shape]) -> Shape:
        # A variable is (1 - its character) / 2, and a tie among characters would be false.
        characters: dict[Frequency, int] = {(i,): w for i, w in self._weights.items()}
        return counting.vote({(): 2 * self._least_sum - sum(characters.values()) - 1, **characters})

    def negated(self) -> Vote:
        weights = {i: -weight for i, weight in self._weights.items()}
        return Vote(
            self.n, weights, sum(map(abs, weights.values())) - self.threshold + 1, self.names
        )

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        return gates.at_least(self._least_sum, ((inputs[i], w) for i, w in self._weights.items()))

    def renumbered(self, variables: Sequence[int], n: int, names: tuple[str, ...] | None) -> Vote:
        return Vote(n, {variables[i]: w for i, w in self._weights.items()}, self.threshold, names)

    def summary(self) -> str:
        return f"vote of {counted(self.size, 'variable')}"

    def _voters(self) -> list[str]:
        return [
            f"{abs(weight)}*" * (abs(weight) > 1) + "~" * (weight < 0) + quoted(self.name(i))
            for i, weight in self._weights.items()
        ]

    def lines(self) -> list[str]:
        lines = [f"  at least {self.threshold} of"]
        for voter in self._voters() or ["nothing"]:
            if len(lines[-1]) + len(voter) > _LINE_WIDTH:
                lines.append("   ")
            lines[-1] += f" {voter},"
        return [*lines[:-1], lines[-1][:-1]]

    def __str__(self) -> str:
        return f"at least {self.threshold} of {', '.join(self._voters()) or 'nothing'}"
