"""What `approximate` returns."""

from __future__ import annotations

from dataclasses import dataclass

from dnflearn.base import validation
from dnflearn.engine.spectrum_result import PolynomialResult
from dnflearn.functions.function import counted
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.functions.storable import Document, from_document, real, typed


@dataclass(frozen=True, repr=False)
class ApproximationResult(PolynomialResult, kind="approximation"):
    """A sparse polynomial near a target, and an estimate of how near.

    Attributes
    ----------
    polynomial : SparsePolynomial
        The fit; ``predict`` and ``coefficients`` are its own.
    unexplained : float
        The mean squared error over the variance: 0 is perfect, and the mean alone gets 1.
    held_out : int
        How many points that was measured on, before they joined the fit. So it is an estimate,
        and tends to be a little high. It is 0 if the whole table was read.
    exact : bool
        Whether it met every answer to within 1/50,000 of their standard deviation, which leaves
        room for single precision. Points that were not asked may differ.
    queries : int
        The rows that the function was given.

    Examples
    --------
    >>> ApproximationResult(SparsePolynomial(3, {(0, 2): -0.5}), 0.125, 40, False, 400)
    1 coefficient; 12.5% of the variance unexplained (estimated on 40 held-out points); 400 queries
    coefficient  frequency
           -0.5  x0 ^ x2
    """

    unexplained: float
    held_out: int
    exact: bool
    queries: int

    def summary(self) -> str:
        """Return the size, the error and the cost in one line."""
        error = f"{100 * self.unexplained:.3g}% of the variance unexplained"
        if self.exact:
            error = "no error at any point seen" if self.held_out else "no error"
        source = f"estimated on {counted(self.held_out, 'held-out point')}"
        if not self.held_out:
            source = "estimated from the whole table" if self.flaky else "on the whole table"
        cost = f"; {counted(self.queries, 'query', 'queries')}" if self.queries else ""
        return f"{counted(self.polynomial.size, 'coefficient')}; {error} ({source}){cost}"

    @classmethod
    def from_fields(cls, fields: Document) -> ApproximationResult:
        return ApproximationResult(
            typed(from_document(fields["polynomial"]), SparsePolynomial),
            real(fields["unexplained"]),
            validation.integer("held_out", fields["held_out"]),
            typed(fields["exact"], bool),
            validation.integer("queries", fields["queries"]),
            **cls.facts_from(fields),
        )
