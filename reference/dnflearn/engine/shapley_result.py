"""What `shapley` returns."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dnflearn.base import validation
from dnflearn.base.types import Floats, Frequency
from dnflearn.engine.results import RunFacts
from dnflearn.functions.function import SHOWN_ROWS, clipped, counted, quoted
from dnflearn.functions.notebook import Table
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.functions.result import Result
from dnflearn.functions.storable import Document, from_document, real, typed


@dataclass(frozen=True, repr=False)
class ShapleyResult(RunFacts, Result, kind="shapley"):
    """The Shapley values of a game, and what else the same answers say of it.

    Attributes
    ----------
    polynomial : SparsePolynomial
        A fit to the game, with the players' names. ``predict`` is its own.
    shares, margins : tuple of float
        Each player's value, and half the width of its interval; `values` and `intervals` give
        them as arrays. The margins are None below 2 queries a player, or if no answer differed.
    baseline : float
        The worth of the empty coalition. With the values, it adds up to that of all players.
    exact : bool
        Whether every coalition was asked. If not, every figure but the baseline is an estimate.
    queries : int
        The rows that the function was given.

    Examples
    --------
    >>> ShapleyResult(SparsePolynomial(2, {}), (0.25, -1.0), (0.01, 0.02), 3.0, False, 100)
    Shapley values from 3 to 2.25 (estimates, with 95% intervals); 100 queries
          value        +-  player
             -1      0.02  x1
          +0.25      0.01  x0
    """

    polynomial: SparsePolynomial[float]
    shares: tuple[float, ...]
    margins: tuple[float, ...] | None
    baseline: float
    exact: bool
    queries: int

    @property
    def values(self) -> Floats:
        """Each player's Shapley value, in the order of the variables."""
        return np.array(self.shares)

    @property
    def intervals(self) -> Floats:
        """A row for each player: the ends of its 95% interval, or infinities if there is none."""
        return self.values[:, None] + np.outer(self.margins or np.inf, [-1, 1])

    @property
    def names(self) -> list[str]:
        """The players' names."""
        return [self.polynomial.name(i) for i in range(self.polynomial.n)]

    @property
    def banzhaf_values(self) -> Floats:
        """What each player adds to a uniformly random coalition, in the polynomial."""
        coefficients = self.polynomial.coefficients
        return np.array([0 - 2.0 * coefficients.get((i,), 0) for i in range(self.polynomial.n)])

    @property
    def interactions(self) -> dict[Frequency, float]:
        """The Shapley interactions of pairs of players in the polynomial, largest first."""
        return self.polynomial.interactions()

    def ranking(self) -> list[int]:
        """Return the players, from the largest magnitude of value to the smallest.

        Examples
        --------
        >>> ShapleyResult(SparsePolynomial(2, {}), (0.25, -1.0), (0, 0), 3.0, True, 4).ranking()
        [1, 0]
        """
        return sorted(range(len(self.shares)), key=lambda i: -abs(self.shares[i]))

    def predict(self, X: ArrayLike) -> Floats:
        """Return the polynomial's guess at the worth of each row's coalition."""
        return self.polynomial.predict(X)

    def as_function(self) -> SparsePolynomial[float]:
        return self.polynomial

    def summary(self) -> str:
        """Return what is shared out, how surely, and the cost, in one line.

        Examples
        --------
        >>> import dnflearn as dl
        >>> dl.shapley(dl.parse_formula("a & b"), max_queries=4, seed=0).summary()
        'Shapley values from 0 to 1 (exact); 4 queries'
        """
        sureness = "with 95% intervals" if self.margins else "with no intervals"
        status = "exact" if self.exact else f"estimates, {sureness}"
        ends = np.array([self.baseline, self.baseline + sum(self.shares)])
        ends[np.abs(ends) < 1e-12 * np.abs(self.shares).sum()] = 0  # Only rounding is left.
        cost = counted(self.queries, "query", "queries")
        return f"Shapley values from {ends[0]:.4g} to {ends[1]:.4g} ({status}); {cost}"

    def text(self, rows: int | None = SHOWN_ROWS) -> str:
        """Return the summary and the largest ``rows`` values; None shows everything."""
        table = self._as_table()
        heading, *lines = ("{:>11} {:>9}  {}".format(*row) for row in [table.headings, *table.rows])
        return "\n".join([self.summary(), heading, *clipped(lines, rows), *self.closing_lines()])

    def _above_table(self) -> list[str]:
        return [self.summary()]

    def _as_table(self) -> Table:
        names = self.names
        margins = [f"{margin:.2g}" for margin in self.margins or ()] or ["?"] * len(names)
        rows = [(f"{self.shares[i]:+.4g}", margins[i], quoted(names[i])) for i in self.ranking()]
        return Table(("value", "+-", "player"), rows)

    @classmethod
    def from_fields(cls, fields: Document) -> ShapleyResult:
        polynomial = typed(from_document(fields["polynomial"]), SparsePolynomial)
        shares = tuple(map(real, fields["shares"]))
        margins = None if fields["margins"] is None else tuple(map(real, fields["margins"]))
        if not len(shares) == len(shares if margins is None else margins) == polynomial.n:
            raise ValueError("each player must have one value and one margin")
        return ShapleyResult(
            polynomial,
            shares,
            margins,
            real(fields["baseline"]),
            typed(fields["exact"], bool),
            validation.integer("queries", fields["queries"]),
            **cls.facts_from(fields),
        )
