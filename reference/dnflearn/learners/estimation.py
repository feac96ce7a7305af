"""Estimates of all the Fourier coefficients of a function at once, from one search."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from dnflearn.base.points import point_range, to_mask
from dnflearn.functions.table import MAX_TABLE_VARIABLES
from dnflearn.learners.supply import Supply
from dnflearn.learners.weak_parity import Figure3Parity, repetitions
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.backend import Backend
from dnflearn.papers.draws import Sample
from dnflearn.papers.parameters import Figure3
from dnflearn.papers.sample_sizes import hoeffding_size


@dataclass(frozen=True)
class Estimation:
    """The sizes that put every coefficient of a function into [-1, 1] within ``gamma``.

    Figure 3 is run until it has listed each of the at most ``1 / gamma**2`` coefficients that reach
    gamma, except with probability ``delta / 2``. One sample then estimates all that it listed to
    within ``gamma / 2``. Those that look smaller than that are dropped, and count as zero.
    """

    gamma: Fraction
    figure: Figure3
    runs: int
    sample: int

    @staticmethod
    def at(n: int, gamma: Fraction, delta: Fraction) -> Estimation:
        """Return the sizes, whose queries are ``n / gamma**2`` up to logarithms."""
        figure, runs = Figure3.at(n, gamma), repetitions(Figure3Parity.miss, delta * gamma**2)
        candidates = min(1 << n, runs << figure.k)
        return Estimation(gamma, figure, runs, hoeffding_size(gamma / 2, delta / 2 / candidates))

    @property
    def search_queries(self) -> int:
        """The queries of `by_search`."""
        return self.runs * self.figure.queries + self.sample

    @property
    def reads_table(self) -> bool:
        """Whether the whole truth table takes fewer queries than the search."""
        return self.figure.n <= MAX_TABLE_VARIABLES and 1 << self.figure.n <= self.search_queries

    @property
    def queries(self) -> int:
        """The queries of `run`."""
        return 1 << self.figure.n if self.reads_table else self.search_queries

    def run(self, f: ScalarOracle, supply: Supply, backend: Backend) -> dict[int, Fraction]:
        """Return the non-zero estimates for f divided by its bound, by frequency as a mask."""
        if not self.reads_table:
            return self.by_search(f, supply, backend)
        values, bound = f.values(point_range(0, 1 << f.n)), f.required_bound
        spectrum = backend.table_spectrum(values.astype(float), self.gamma * bound)
        return {to_mask(a): value / bound for a, value in spectrum.items()}

    def by_search(self, f: ScalarOracle, supply: Supply, backend: Backend) -> dict[int, Fraction]:
        """Do what `run` does, without the table."""
        lists = (
            backend.figure3(f, self.figure, supply.draw(self.figure)) for _ in range(self.runs)
        )
        listed = sorted(frozenset[int]().union(*lists))
        means = backend.estimate(f, Sample.draw(supply.coins, self.sample, f.n), listed)
        estimates = {a: mean / f.required_bound for a, mean in zip(listed, means, strict=True)}
        return {a: value for a, value in estimates.items() if abs(value) >= self.gamma / 2}
