"""The interface that the modules `dnflearn.exact` and `dnflearn.fast` both satisfy."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Protocol

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Frequency, Number
from dnflearn.functions.signals import Table
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.draws import Coset, Level, Matrix, Round, Sample
from dnflearn.papers.parameters import (
    Figure1,
    Figure2,
    Figure3,
    Figure4,
    Figure5,
    KushilevitzMansour,
)


class Backend(Protocol):
    """The arithmetic of the papers. Vectors and frequencies are integers of n bits.

    Each algorithm is a pure function of its oracle, parameters and coins. Both backends ask the
    same points and return the same result. One call may make ``QUERY_LIMIT`` queries.

    Examples
    --------
    >>> import dnflearn as dl
    >>> [backend.table_spectrum([False, True]) for backend in (dl.exact, dl.fast)]
    [{(0,): Fraction(1, 1)}, {(0,): Fraction(1, 1)}]
    """

    QUERY_LIMIT: int

    def walsh_hadamard(self, values: Sequence[int]) -> object:
        """Return the unnormalised transform: lists from `exact`, an array from `fast`."""

    def table_spectrum(self, table: Table, at_least: Number = 0) -> dict[Frequency, Fraction]:
        """Return a table's non-zero coefficients of magnitude ``at_least`` or more."""

    def estimate(self, f: ScalarOracle, T: Sample, S: Sequence[int]) -> list[Fraction]:
        """Return the mean of ``f * chi_a`` over T for each a in S."""

    def figure1(self, f: ScalarOracle, parameters: Figure1, R: Matrix) -> frozenset[int]:
        """Run Levin's algorithm."""

    def figure2(
        self, f: ScalarOracle, parameters: Figure2, T: Sample, S: Sequence[int]
    ) -> int | None:
        """Run the testing phase."""

    def figure3(self, f: ScalarOracle, parameters: Figure3, coins: Round) -> frozenset[int]:
        """Run the improved algorithm."""

    def figure4(
        self, f: ScalarOracle, parameters: Figure4, coins: tuple[Round, ...]
    ) -> frozenset[int]:
        """Run the algorithm with the magnitude test."""

    def figure5(self, f: ScalarOracle, parameters: Figure5, coins: Coset) -> frozenset[int]:
        """Run the derandomised algorithm."""

    def figure5_as_printed(self, f: ScalarOracle, parameters: Figure5, R: Matrix) -> frozenset[int]:
        """Run the derandomised algorithm without its repairs."""

    def kushilevitz_mansour(
        self, f: ScalarOracle, parameters: KushilevitzMansour, coins: tuple[Level, ...]
    ) -> frozenset[int]:
        """Run the search over prefixes."""


def backend_limit(backend: Backend) -> int:
    """Return a backend's ``QUERY_LIMIT``, and refuse anything that is no backend."""
    try:  # From Python 3.12, isinstance on a protocol misses the names that `exact` loads lazily.
        return backend.QUERY_LIMIT
    except AttributeError:
        raise ParameterError(
            f"backend is {backend!r}; give the module dnflearn.exact or dnflearn.fast"
        ) from None


def allowed_queries(max_queries: float | None, ceiling: int) -> int:
    """Return the most queries that a call may make: the user's limit, or the backend's if less."""
    limit = validation.query_limit(max_queries)
    return ceiling if limit is None else min(limit, ceiling)
