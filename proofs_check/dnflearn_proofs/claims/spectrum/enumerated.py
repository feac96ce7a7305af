"""The shipped tests of a spectrum, run in fractions on every outcome of small cases."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, reduce
from itertools import product
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base import rigorous
from dnflearn.base.types import Packed
from dnflearn.certificates.spectrum import cosets as fresh
from dnflearn.certificates.spectrum import inequalities as bounds
from dnflearn.fast import walsh_hadamard
from dnflearn.functions.model import Model
from dnflearn_proofs.claims.spectrum.algebra import BOUNDS, SOURCE
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import functions
from dnflearn_proofs.tools.chances import Chance, bounded

_DELTAS = (Fraction(1, 2), Fraction(1, 10))
_STAKES = (Fraction(1, 4), Fraction(2, 3), Fraction(97, 100))


def _fractions(integers: NDArray[np.int64]) -> NDArray[Any]:
    return np.asarray(integers.astype(object) * Fraction(1))


def _cosets(n: int, k: int) -> tuple[Packed, Packed]:
    """Return in columns every choice of a shift and k columns, and the points of each."""
    choices = np.array(list(product(range(1 << n), repeat=k + 1)), np.uint64).T
    points = choices[:1]
    for column in choices[1:]:
        points = np.concatenate([points, points ^ column])
    return choices, points


def _every_coset(values: NDArray[np.int64], k: int, model: Model) -> tuple[Any, Any]:
    """Return `fresh.coset_means` of a table on every coset."""
    choices, points = _cosets(len(values).bit_length() - 1, k)
    rows = _fractions(values[points.T])
    return fresh.coset_means(rows, choices[1:, :, None], choices[0, :, None], model)


@holds(
    "tuned.spectrum.cosets",
    "On a random coset of K points, a residual's estimate is unbiased with variance at most v/K.",
    source=SOURCE,
    method="exhaustive",
    scope="every function up to symmetry and every coset, n = 2 or 3, K <= 4",
    deep_scope="every function up to symmetry and every coset, n = 2 or 3, K <= 8",
    control="the variance is at most v/(2K)",
    functions=("dnflearn.certificates.spectrum.cosets.coset_means", f"{BOUNDS}.miss_probability"),
)
def cosets(run: Run) -> None:
    """The points of a coset with uniform columns and shift are pairwise independent, which is
    fourier.pairwise. Here the shipped code subtracts a model with a different value at each
    frequency. Its estimates have the residual's coefficients for their means and the stated
    variance, and the chance of each possible peak is within the shipped bound.
    """
    for n, k in product((2, 3), range(run.pick(3, 4))):
        masks = np.arange(1 << n)
        model = Model(masks.astype(np.uint64)[:, None], _fractions(masks - 2) / 32)
        for f in functions.classes(n, "permute", "shift", "negate"):
            truth = _fractions(functions.spectra(n)[f.number]) / 2**n - model.values
            variance = (truth**2).sum() / 2**k
            buckets, estimates = _every_coset(np.array(f.values), k, model)
            where = f"{f}, K = {2**k}"
            unbiased = np.array_equal(estimates.sum(axis=0), truth * len(estimates))
            run.case(unbiased, f"{where}: an estimate is biased")
            spread = ((estimates - truth) ** 2).sum(axis=0).max() / len(estimates)
            run.case(spread <= run.vary(variance, variance / 2), f"{where}: variance {spread}")
            peaks, theta = np.abs(buckets).max(axis=1), np.abs(truth).max()
            for peak in sorted(set(peaks[peaks < theta])):
                chance = Fraction(int((peaks <= peak).sum()), len(peaks))
                run.case(chance <= bounds.miss_probability(peak, theta, variance), where)


@holds(
    "tuned.spectrum.closeness",
    "No coefficient of a residual exceeds its mean absolute value.",
    source=SOURCE,
    method="exhaustive",
    scope="all residuals with values in {-2, 0, 2}, n <= 3; from -4 to 4, n = 2",
    control="every coefficient is strictly smaller",
    functions=("dnflearn.fast.walsh_hadamard",),
)
def closeness(run: Run) -> None:
    """This is the triangle inequality. The difference of two Boolean functions has the values
    -2, 0 and 2, so their coefficients differ by at most twice their distance.
    """
    for n, levels in ((1, (-2, 0, 2)), (2, range(-4, 5)), (3, (-2, 0, 2))):
        residuals = np.array(list(product(levels, repeat=1 << n)))
        largest = np.abs(residuals @ functions.characters(n)).max(axis=1)
        shipped = np.abs(walsh_hadamard(residuals)).max(axis=1)
        run.require(np.array_equal(largest, shipped), "the transform is the definition's")
        totals = np.abs(residuals).sum(axis=1) - run.vary(0, 1)
        run.each(largest <= totals, lambda i: f"residual number {i}")


def _binomial(m: int, p: Fraction, hits: list[int]) -> Fraction:
    return sum((comb(m, j) * p**j * (1 - p) ** (m - j) for j in hits), Fraction(0))


@cache
def _total_ways(ones: int, k: int, count: int) -> NDArray[Any]:
    """Count the samples of cosets by how many of their points are among the first ``ones`` of 8."""
    hits = (_cosets(3, k)[1] < ones).sum(axis=0)
    one = np.bincount(hits, minlength=2**k + 1).astype(object)
    return reduce(np.convolve, [one] * count)


@holds(
    "tuned.spectrum.mean_bound.exact",
    "The shipped bound on a mean is too low with exact probability at most delta.",
    source=SOURCE,
    method="exhaustive",
    scope="the first j of 8 points, heights 1 and 1/3; 8 or 24 cosets of up to 4, 1 or 2 of 16",
    control="it is too low with probability at most delta/4",
    functions=(f"{BOUNDS}.mean_bound",),
)
def mean_bound_exact(run: Run) -> None:
    """The law of one coset's total comes from every coset, and that of the sample's total by
    convolution. The chances of the totals whose bound is too low are added. A few large cosets
    show whether the bound allows for the dependence among a coset's points.
    """

    def chances() -> Iterator[Chance]:
        heights = (Fraction(1), Fraction(1, 3))
        shapes = [*product((8, 24), range(3)), (1, 4), (2, 4)]
        deltas = (*_DELTAS, Fraction(1, 30))
        for (count, k), stake, delta, height in product(shapes, _STAKES, deltas, heights):
            totals = range((count << k) + 1)
            found = [bounds.mean_bound(j * height, count, 2**k, stake, delta) for j in totals]
            for ones in range(1, 8):
                if low := [j for j in totals if found[j] < height * ones / 8]:
                    ways = _total_ways(ones, k, count)
                    where = f"{ones} of 8 at {height}, {count} cosets of {2**k}, stake {stake}"
                    yield Chance(Fraction(sum(ways[low]), sum(ways)), delta, where)

    bounded(run, chances(), tighter=4)


@holds(
    "tuned.spectrum.mean_bound.rounding",
    "At the shipped bound on a mean, the wealth of tuned.spectrum.mean_bound is at least 1/delta.",
    source=SOURCE,
    method="exhaustive",
    scope="4 totals; 1 to 1,000 cosets of 1 to 1,024 points; 3 stakes, 2 deltas",
    control="a bound 1% lower would do",
    functions=(f"{BOUNDS}.mean_bound",),
)
def mean_bound_rounding(run: Run) -> None:
    """The wealth's logarithm is (T q mu - t S/K)/s. Its logarithms are enclosed from above."""
    sizes = product((1, 10, 1000), (1, 2, 32, 1024))
    for (count, size), total, stake, delta in product(sizes, (0, 1, 7, 100), _STAKES, _DELTAS):
        bound = bounds.mean_bound(Fraction(total), count, size, stake, delta)
        if bound != 1:
            mu = bound * run.vary(Fraction(1), Fraction(99, 100))
            winnings = count * stake * mu - _nats(1 - stake) * total / size
            enough = mu > 0 and winnings >= _nats(delta) * (1 + (size - 1) * mu) / size
            run.case(enough, f"a total of {total} on {count} cosets of {size}, stake {stake}")


def _nats(chance: Fraction) -> Fraction:
    """Return a rational just above ``ln(1 / chance)``, far closer than the library's."""
    return rigorous.enclose(lambda: -rigorous.ball(chance).log(), 1024)[1]


@holds(
    "tuned.spectrum.pinning.exact",
    "The shipped test accepts a value that is off by the width with exact chance at most delta.",
    source=SOURCE,
    method="exhaustive",
    scope="two-point estimates with chances 1/8 to 7/8, 10 or 22 cosets, 2 widths, 2 deltas",
    control="it does so with chance at most delta/40",
    functions=(f"{BOUNDS}.pinned",),
)
def pinning_exact(run: Run) -> None:
    """The estimates are 0 or 1 with the variance that the test is told. After seeing them, an
    adversary claims the mean plus or minus the width, or one and a half widths, whichever passes.
    """

    def chances() -> Iterator[Chance]:
        widths: tuple[Any, ...] = (Fraction(1, 5), Fraction(1, 3))
        means: list[Any] = [Fraction(j, 8) for j in (1, 2, 4, 7)]
        for m, p, width, delta in product((10, 22), means, widths, _DELTAS):
            samples = _fractions(np.tri(m + 1, m, -1, np.int64))
            passed = np.zeros(m + 1, np.bool_)
            for off in (width, -width, width * 3 / 2, -width * 3 / 2):
                passed |= bounds.pinned(samples - (p + off), width, p * (1 - p), delta)
            if passed.any():
                hits = np.flatnonzero(passed).tolist()
                yield Chance(_binomial(m, p, hits), delta, f"{m} cosets, mean {p}, width {width}")

    bounded(run, chances(), tighter=40)
