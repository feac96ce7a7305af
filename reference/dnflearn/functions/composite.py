"""Hypotheses that are built from other hypotheses."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits, Booleans
from dnflearn.functions.builder import Builder
from dnflearn.functions.function import (
    BooleanFunction,
    boolean_from,
    counted,
)
from dnflearn.functions.gates import Wire
from dnflearn.functions.naming import common_names
from dnflearn.functions.storable import (
    Document,
    to_document,
)


class Majority(BooleanFunction, kind="majority"):
    """True where more than half of its members are. B_Comb's members are votes of parities.

    Parameters
    ----------
    members
        One or more known Boolean functions over the same variables.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> literals = [DNF(3, [{i: 1}]) for i in range(3)]
    >>> Majority(literals).predict([[1, 0, 1], [0, 0, 1]]).tolist()
    [True, False]
    """

    def __init__(self, members: Iterable[BooleanFunction]) -> None:
        self.members = tuple(members)
        if len({member.n for member in self.members}) != 1:
            raise ParameterError("a majority needs one or more members over the same variables")
        super().__init__(self.members[0].n, common_names(self.members))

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

    def fields(self) -> dict[str, object]:
        return {"members": list(map(to_document, self.members))}

    @classmethod
    def from_fields(cls, fields: Document) -> Majority:
        return Majority(map(boolean_from, fields["members"]))

    def renumbered(
        self, variables: Sequence[int], n: int, names: tuple[str, ...] | None
    ) -> Majority:
        return Majority(lift(member, variables, n, names) for member in self.members)

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        votes = [(member.wired(gates, inputs), 1) for member in self.members]
        return gates.at_least(len(votes) // 2 + 1, votes)

    def summary(self) -> str:
        return f"majority of {counted(len(self.members), 'hypothesis', 'hypotheses')}"


class Junta(BooleanFunction, kind="junta"):
    """A function of ``n`` variables that gives those in ``variables``, in order, to ``inner``.

    Parameters
    ----------
    inner
        A known Boolean function of few variables.
    variables
        For each of its variables, the one among n that feeds it.
    n
        The number of variables.
    names
        The variables' names. By default they are ``x0``, ``x1``, ...

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> import dnflearn as dl
    >>> Junta(dl.DNF(1, [{0: 1}]), variables=[2], n=3).predict([[0, 0, 1]]).tolist()
    [True]
    """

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

    def fields(self) -> dict[str, object]:
        variables = list(map(int, self.variables))
        return super().fields() | {"variables": variables, "inner": to_document(self.inner)}

    @classmethod
    def from_fields(cls, fields: Document) -> Junta:
        inner = boolean_from(fields["inner"])
        return Junta(inner, fields["variables"], fields["n"], fields["names"])

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        return self.inner.wired(gates, [inputs[i] for i in self.variables])

    def summary(self) -> str:
        return self.inner.summary()


def lift(
    h: BooleanFunction, variables: Sequence[int], n: int, names: tuple[str, ...] | None
) -> BooleanFunction:
    """Return h with its variable i renamed ``variables[i]`` among n, of the same kind if possible.

    >>> from dnflearn import DNF
    >>> print(lift(DNF(2, [{0: 1, 1: 0}]), (3, 70), 100, None))
    x3 & ~x70
    """
    same_kind = h.renumbered(variables, n, names)
    return Junta(h, variables, n, names) if same_kind is None else same_kind
