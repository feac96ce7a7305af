"""A function with exceptions, by which any hypothesis can be made right on a few given points."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits, Booleans
from dnflearn.functions.builder import Builder
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction, boolean_from, counted
from dnflearn.functions.gates import Wire
from dnflearn.functions.storable import Document, to_document, typed


class Patched(BooleanFunction, kind="patched"):
    """Equal to ``inner``, except that it is the opposite wherever ``flips`` is true.

    Parameters
    ----------
    inner
        A known Boolean function.
    flips
        The exceptions, over the same variables.

    Raises
    ------
    ParameterError
        If their variables differ.

    Examples
    --------
    >>> Patched(DNF(2, [{0: 1}]), DNF(2, [{0: 1, 1: 1}])).predict([[1, 0], [1, 1]]).tolist()
    [True, False]
    """

    def __init__(self, inner: BooleanFunction, flips: DNF) -> None:
        super().__init__(inner.n, inner.names)
        if flips.n != inner.n:
            raise ParameterError("a function and its exceptions must have the same variables")
        self.inner, self.flips = inner, flips

    @staticmethod
    def at(inner: BooleanFunction, points: Bits) -> BooleanFunction:
        """Return a function that differs from another at just these points.

        Parameters
        ----------
        inner
            A known Boolean function.
        points
            An array with a row of zeros and ones for each exception.

        Examples
        --------
        >>> import numpy as np
        >>> Patched.at(DNF(2, []), np.ones((1, 2), np.uint8)).predict([[1, 0], [1, 1]]).tolist()
        [False, True]
        """
        terms = [dict(enumerate(row)) for row in np.unique(points, axis=0).tolist()]
        if isinstance(inner, DNF) and not inner.evaluate(points).any():
            return DNF(inner.n, [*inner.terms, *terms], inner.names)
        return Patched(inner, DNF(inner.n, terms, inner.names))

    @property
    def size(self) -> int:
        """The size of the inner function, plus the exceptions."""
        return self.inner.size + self.flips.size

    def evaluate(self, bits: Bits) -> Booleans:
        return self.inner.evaluate(bits) ^ self.flips.evaluate(bits)

    def negated(self) -> Patched:
        return Patched(self.inner.negated(), self.flips)

    def description(self) -> Hashable:
        return self.inner, self.flips

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        return gates.differ(self.inner.wired(gates, inputs), self.flips.wired(gates, inputs))

    def summary(self) -> str:
        return f"{self.inner.summary()}, with {counted(self.flips.size, 'exception')}"

    def lines(self) -> list[str]:
        return [*self.inner.lines(), *(f"    except  {text}" for text in self.flips.term_texts())]

    def fields(self) -> dict[str, object]:
        return {"inner": to_document(self.inner), "flips": to_document(self.flips)}

    @classmethod
    def from_fields(cls, fields: Document) -> Patched:
        return Patched(boolean_from(fields["inner"]), typed(boolean_from(fields["flips"]), DNF))
