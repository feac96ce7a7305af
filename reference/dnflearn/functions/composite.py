"""Hypotheses that are built from other hypotheses."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits, Booleans
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction, counted
from dnflearn.functions.threshold import ParityThreshold


class Majority(BooleanFunction):
    """True where more than half of its members are. B_Comb's members are votes of parities.

    >>> literals = [DNF(3, [{i: 1}]) for i in range(3)]
    >>> Majority(literals).predict([[1, 0, 1], [0, 0, 1]]).tolist()
    [True, False]
    """

    def __init__(self, members: Iterable[BooleanFunction]) -> None:
        self.members = tuple(members)
        if len({member.n for member in self.members}) != 1:
            raise ParameterError("a majority needs one or more members over the same variables")
        super().__init__(self.members[0].n, self.members[0].names)

    @property
    def size(self) -> int:
        """The sum of the members' sizes."""
        return sum(member.size for member in self.members)

    def evaluate(self, bits: Bits) -> Booleans:
        true = np.zeros(len(bits), np.intp)
        for member in self.members:
            true += member.evaluate(bits)
        return 2 * true > len(self.members)

    def description(self) -> Hashable:
        return self.members

    def summary(self) -> str:
        return f"majority of {counted(len(self.members), 'hypothesis', 'hypotheses')}"


class Junta(BooleanFunction):
    """A function of ``n`` variables that gives those in ``variables``, in order, to ``inner``."""

    def __init__(
        self,
        inner: BooleanFunction,
        variables: Sequence[int],
        n: int,
        names: Iterable[str] | None = None,
    ) -> None:
        super().__init__(n, names)
        if len(validation.frequency(variables, self.n)) != inner.n:
            raise ParameterError(f"{len(variables)} variables were given; give exactly {inner.n}")
        self.inner = inner
        self.variables = tuple(variables)

    @property
    def size(self) -> int:
        """The size of the inner function."""
        return self.inner.size

    def evaluate(self, bits: Bits) -> Booleans:
        return self.inner.evaluate(bits.take(self.variables, axis=1))

    def description(self) -> Hashable:
        return self.inner, self.variables

    def summary(self) -> str:
        return self.inner.summary()


def lift(
    h: BooleanFunction, variables: Sequence[int], n: int, names: tuple[str, ...] | None
) -> BooleanFunction:
    """Return h with its variable i renamed ``variables[i]`` among n, of the same kind if possible.

    >>> print(lift(DNF(2, [{0: 1, 1: 0}]), (3, 70), 100, None))
    x3 & ~x70
    """
    if isinstance(h, ParityThreshold):
        weights = {tuple(variables[i] for i in key): weight for key, weight in h.weights.items()}
        return ParityThreshold(n, weights, names)
    if isinstance(h, DNF):
        return DNF(n, [{variables[i]: b for i, b in term.items()} for term in h.terms], names)
    if isinstance(h, Majority):
        return Majority(lift(member, variables, n, names) for member in h.members)
    return Junta(h, variables, n, names)
