"""Boolean functions whose value is left open at some points."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits, Booleans
from dnflearn.functions.builder import Builder
from dnflearn.functions.composite import lift
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction, Counting, Shape, boolean_from
from dnflearn.functions.gates import Wire
from dnflearn.functions.naming import common_names
from dnflearn.functions.storable import Document, to_document
from dnflearn.functions.term import Term


class PartialFunction(BooleanFunction, kind="partial"):
    """A function with don't-cares: points at which either value is right.

    Wherever one value is needed, as in `predict` and `dnflearn.exact`, it is ``on``: false at a
    don't-care. A point of ``on`` is true and cared for, whatever else lists it.

    Parameters
    ----------
    on : BooleanFunction
        True where the value must be true.
    off : BooleanFunction, optional
        True where the value must be false. Every other point is a don't-care. A PLA file cannot
        hold one that meets ``on``.
    free : BooleanFunction, optional
        True at the don't-cares. Every other point is false. Give this or ``off``.

    Raises
    ------
    ParameterError
        Unless just one of ``off`` and ``free`` is given, over the variables of ``on``.

    Examples
    --------
    >>> f = PartialFunction(DNF(2, [{0: 1, 1: 1}]), free=DNF(2, [{0: 0}]))
    >>> X = [[1, 1], [1, 0], [0, 1]]
    >>> f.predict(X).tolist(), f.care.predict(X).tolist()
    ([True, False, False], [True, True, False])
    """

    def __init__(
        self,
        on: BooleanFunction,
        *,
        off: BooleanFunction | None = None,
        free: BooleanFunction | None = None,
    ) -> None:
        parts = [on, *(part for part in (off, free) if part is not None)]
        if len(parts) != 2 or not all(
            isinstance(p, BooleanFunction) and p.n == on.n for p in parts
        ):
            raise ParameterError("give `on` and one of `off` and `free`: functions with the same n")
        super().__init__(on.n, common_names(parts))
        self.on, self.off, self.free = on, off, free

    @property
    def care(self) -> BooleanFunction:
        """The function that is true where the value matters."""
        return _Care(self)

    @property
    def terms(self) -> list[Term]:
        """The terms of ``on``."""
        return self.to_dnf().terms

    def listed_rows(self) -> tuple[Bits, Booleans] | None:
        """Return the points and values of a function that lists single ON and OFF points.

        That is how a file holds a sample. Any other function gives None. The ON points come first.

        Returns
        -------
        tuple[Bits, Booleans] | None
            The rows and their truth values, or None.

        Examples
        --------
        >>> X, y = PartialFunction(DNF(2, [{0: 1, 1: 1}]), off=DNF(2, [{0: 1, 1: 0}])).listed_rows()
        >>> X.tolist(), y.tolist()
        ([[1, 1], [1, 0]], [True, False])
        """
        if not isinstance(self.on, DNF) or not isinstance(self.off, DNF):
            return None
        terms = self.on.terms + self.off.terms
        if any(len(term) < self.n for term in terms):
            return None
        rows = np.array([[value for _, value in term.literals] for term in terms], np.uint8)
        return rows.reshape(-1, self.n), np.arange(len(terms)) < self.on.size

    @property
    def size(self) -> int:
        """The size of ``on``."""
        return self.on.size

    def evaluate(self, bits: Bits) -> Booleans:
        return self.on.evaluate(bits)

    def to_dnf(self) -> DNF:
        return self.on.to_dnf()

    def mentioned(self) -> set[int]:
        return self.on.mentioned()

    def counted_by(self, counting: Counting[Shape]) -> Shape:
        return self.on.counted_by(counting)

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        return self.on.wired(gates, inputs)

    def renumbered(
        self, variables: Sequence[int], n: int, names: tuple[str, ...] | None
    ) -> PartialFunction:
        off, free = (f and lift(f, variables, n, names) for f in (self.off, self.free))
        return PartialFunction(lift(self.on, variables, n, names), off=off, free=free)

    def description(self) -> Hashable:
        return self.on, self.off, self.free

    def summary(self) -> str:
        return f"{self.on.summary()} with don't-cares"

    def fields(self) -> dict[str, object]:
        parts = {"on": self.on, "off": self.off, "free": self.free}
        return {key: to_document(part) for key, part in parts.items() if part is not None}

    @classmethod
    def from_fields(cls, fields: Document) -> PartialFunction:
        rest = {key: boolean_from(fields[key]) for key in ("off", "free") if key in fields}
        return PartialFunction(boolean_from(fields["on"]), **rest)


class _Care(BooleanFunction):
    def __init__(self, partial: PartialFunction) -> None:
        super().__init__(partial.n, partial.names)
        self._partial = partial

    @property
    def size(self) -> int:
        return self._partial.size

    def evaluate(self, bits: Bits) -> Booleans:
        f = self._partial
        if f.off is not None:
            return f.on.evaluate(bits) | f.off.evaluate(bits)
        assert f.free is not None
        return f.on.evaluate(bits) | ~f.free.evaluate(bits)

    def description(self) -> Hashable:
        return self._partial

    def summary(self) -> str:
        return f"care set of a {self._partial.summary()}"
