"""What `heavy_coefficients` returns, and its part in common with other fits."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import to_mask
from dnflearn.base.types import Floats, Frequency
from dnflearn.engine.results import RunFacts
from dnflearn.fast.games import by_variable, dense_spectrum, shapley_in_table
from dnflearn.functions.function import (
    SHOWN_ROWS,
    counted,
)
from dnflearn.functions.notebook import Table
from dnflearn.functions.polynomial import SparsePolynomial, ones_of
from dnflearn.functions.result import Result
from dnflearn.functions.storable import (
    Document,
    Values,
    from_document,
    real,
    typed,
)


@dataclass(frozen=True, repr=False)
class PolynomialResult(RunFacts, Result):
    """A result that is shown as the coefficients of its polynomial."""

    polynomial: SparsePolynomial[float]

    @abstractmethod
    def summary(self) -> str:
        """Return the first line of its text.

        Examples
        --------
        >>> import dnflearn as dl
        >>> dl.approximate(dl.parse_formula("a ^ b"), max_queries=100, seed=0).summary()
        '1 coefficient; no error (on the whole table); 4 queries'
        """

    @property
    def coefficients(self) -> dict[Frequency, float]:
        """The coefficients by frequency, largest magnitude first."""
        return dict(sorted(self.polynomial.coefficients.items(), key=lambda item: -abs(item[1])))

    def predict(self, X: ArrayLike) -> Floats:
        """Return the polynomial's value on each row. For a Boolean target, negative means true."""
        return self.polynomial.predict(X)

    def _above_table(self) -> list[str]:
        return [self.summary()]

    def _as_table(self) -> Table:
        return self.polynomial._as_table()

    def text(self, rows: int | None = SHOWN_ROWS) -> str:
        """Return the summary and the largest ``rows`` coefficients; None shows everything."""
        headings, table = self.polynomial._as_table(None) if rows is None else self._as_table()
        more = len(table) - len(table[:rows])
        shown = [headings, *table[:rows], *[("...", f"and {more:,} more")] * (more > 0)]
        lines = [f"{value:>11}  {label}" for value, label in shown if table]
        return "\n".join([self.summary(), *lines, *self.closing_lines()])

    def as_function(self) -> SparsePolynomial[float]:
        return self.polynomial


@dataclass(frozen=True, repr=False)
class SpectrumResult(PolynomialResult, kind="spectrum"):
    """The heavy Fourier coefficients of a target, as a sparse polynomial.

    Attributes
    ----------
    polynomial
        The listed coefficients. Predictions are its own, so they omit the light part.
    certified
        If true then, except with probability ``delta``, it lists every coefficient of magnitude at
        least ``theta`` and none below ``theta / 2``, each to within ``theta / 4``.
    queries
        The rows that the function was given.
    theta, delta
        What the run was asked for.
    table
        The whole truth table, if the run read it. It is not saved.

    Examples
    --------
    >>> SpectrumResult(SparsePolynomial(3, {(): 0.25, (0, 2): -0.5}), True, 8, 0.2, 0.01)
    2 coefficients at theta = 0.2 (certified, except with probability 0.01); 8 queries
    coefficient  frequency
           -0.5  x0 ^ x2
          +0.25  (mean)
    """

    certified: bool
    queries: int
    theta: float
    delta: float
    table: Values | None = field(default=None, repr=False, compare=False, kw_only=True)

    def influences(self) -> Floats:
        """Return each variable's influence on the target; see `SparsePolynomial.influences`.

        Returns
        -------
        array of float
            One for each variable.

        Raises
        ------
        ParameterError
            Unless the whole table was read, since light coefficients count too.

        Examples
        --------
        >>> import dnflearn as dl
        >>> dl.heavy_coefficients(dl.parse_formula("a & b"), 0.1, seed=0).influences().tolist()
        [0.5, 0.5]
        """
        table = self._whole("influences")
        signs = 1 - 2 * table.view(np.int8) if table.dtype == np.bool_ else table
        return by_variable(dense_spectrum(signs) ** 2)

    def shapley_values(self, x: ArrayLike | None = None) -> Floats:
        """Return the target's Shapley values; see `SparsePolynomial.shapley_values`.

        Parameters
        ----------
        x
            One point to explain, as n zeros and ones.

        Returns
        -------
        array of float
            One for each variable. True is worth 1 and false 0.

        Raises
        ------
        ParameterError
            Unless the whole table was read, since light coefficients count too.

        Examples
        --------
        >>> import dnflearn as dl
        >>> dl.heavy_coefficients(dl.parse_formula("a & b"), 0.1, seed=0).shapley_values().tolist()
        [0.5, 0.5]
        """
        point = None if x is None else to_mask(ones_of(x, self.polynomial.n))
        return shapley_in_table(self._whole("shapley_values"), point)

    def _whole(self, method: str) -> NDArray[Any]:
        if self.table is None:
            raise ParameterError(
                f"a list of heavy coefficients does not determine {method}(), since the light "
                "ones can outweigh it; call dl.shapley(f, max_queries) or dl.approximate(f, "
                f"max_queries) for estimates, or take .polynomial.{method}() for the list alone"
            )
        return self.table

    def summary(self) -> str:
        """Return the size, the status and the cost in one line."""
        status = (
            f"certified, except with probability {self.delta:g}"
            if self.certified
            else "NOT certified"
        )
        return (
            f"{counted(self.polynomial.size, 'coefficient')} at theta = {self.theta:g} "
            f"({status}); {counted(self.queries, 'query', 'queries')}"
        )

    @classmethod
    def from_fields(cls, fields: Document) -> SpectrumResult:
        return SpectrumResult(
            typed(from_document(fields["polynomial"]), SparsePolynomial),
            typed(fields["certified"], bool),
            validation.integer("queries", fields["queries"]),
            real(fields["theta"]),
            real(fields["delta"]),
            **cls.facts_from(fields),
        )
