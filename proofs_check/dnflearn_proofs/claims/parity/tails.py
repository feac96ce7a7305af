"""Lemmas 1, 2 and 10 against exact tails, with the library's sample sizes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import floor

import numpy as np

from dnflearn.base import rigorous
from dnflearn.papers.sample_sizes import chebyshev_size, hoeffding_size, lemma10_bound
from dnflearn_proofs.claims.parity.estimates import Estimates, functions
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.chances import Chance, bounded, tail

_ACCURACIES = [Fraction(1, 7), Fraction(1, 3), Fraction(1, 2), Fraction(1)]
_DELTAS = [Fraction(1, 100), Fraction(1, 10), Fraction(1, 3)]


def _hoeffding(m: int, accuracy: Fraction, width: int, rate: int = 2) -> tuple[Fraction, Fraction]:
    return rigorous.enclose(lambda: 2 * rigorous.ball(-rate * m * (accuracy / width) ** 2).exp())


def _sums(laws: Sequence[tuple[int, ...]]) -> list[int]:
    """Count the ways to each sum of independent variables, each uniform on a list of values."""
    ways = np.array([1], object)
    for law in laws:
        ways = np.convolve(ways, np.bincount(law).astype(object))
    return list(ways)


def _independent_tails(most: int, rate: int) -> Iterator[Chance]:
    laws = combinations_with_replacement(range(3), 4)
    for first, second in combinations_with_replacement(laws, 2):
        if sum(first) != sum(second):
            continue
        for m in range(1, most + 1):
            ways = _sums([(first, second)[i % 2] for i in range(m)])
            gaps = [abs(4 * total - m * sum(first)) for total in range(len(ways))]
            for gap in sorted(set(gaps) - {0}):
                far = sum(count for count, other in zip(ways, gaps, strict=True) if other >= gap)
                bound = _hoeffding(m, Fraction(gap, 4 * m), 2, rate)[0]
                where = f"laws {first} and {second}, m = {m}, lambda = {Fraction(gap, 4 * m)}"
                yield Chance(Fraction(far, 4**m), bound, where)


@holds(
    "bjt.lemma1",
    "Hoeffding's bound holds, and the library's sample size is the least that it allows.",
    source="BJT, Lemma 1",
    method="exhaustive",
    scope="two laws on {0, 1, 2} in quarters, in turn; m <= 12; every lambda",
    deep_scope="two laws on {0, 1, 2} in quarters, in turn; m <= 60; every lambda",
    control="the exponent is 3 lambda^2 m/(b - a)^2",
    functions=("dnflearn.papers.sample_sizes.hoeffding_size",),
)
def lemma1(run: Run) -> None:
    """Each tail is an exact fraction, and is compared with a rigorous lower enclosure of the bound.
    The calculus of the general proof is bjt.lemma1.proof.
    """
    bounded(run, _independent_tails(run.pick(12, 60), run.vary(2, 3)))
    for accuracy, delta, width in product(_ACCURACIES, _DELTAS, (1, 2, 3)):
        m = hoeffding_size(accuracy, delta, width)
        least = _hoeffding(m, accuracy, width)[1] <= delta < _hoeffding(m - 1, accuracy, width)[0]
        low = floor(m * (Fraction(1, 2) - accuracy / width))
        enough = 2 * tail(m, Fraction(1, 2), m - low) <= delta
        run.case(least and enough, f"lambda = {accuracy}, delta = {delta}, b - a = {width}: {m}")


def _pairwise_tails(columns: int, extra: int) -> Iterator[Chance]:
    for (n, g, mean), k in product(functions("linear", "negate"), range(2, columns + 1)):
        estimates, m = Estimates(g.values, k), (1 << k) - 1
        for total in set(estimates.sums[:, 0].tolist()):
            if error := abs(Fraction(total, m) - estimates.mean):
                chance = estimates.chance(estimates.far(error**2)[:, 0])
                bound = (1 - mean**2) / ((m + extra) * error**2)
                yield Chance(chance, bound, f"{g}, n = {n}, m = {m}, lambda = {error}", g.size)


@holds(
    "bjt.lemma2",
    "Chebyshev's bound holds, and the library's sample size is the least that it allows.",
    source="BJT, Lemma 2",
    method="exhaustive",
    scope="f(Rp) for every function and R, n <= 4; m <= 63; every lambda",
    deep_scope="f(Rp) for every function and R, n <= 4; m <= 16,383; every lambda",
    control="m + 2 may stand for m in the bound",
    functions=("dnflearn.papers.sample_sizes.chebyshev_size",),
)
def lemma2(run: Run) -> None:
    """The variables are the pairwise independent ones that the paper uses."""
    bounded(run, _pairwise_tails(run.pick(6, 14), run.vary(0, 2)))
    for accuracy, delta, variance in product(
        _ACCURACIES, _DELTAS, [Fraction(j, 4) for j in (3, 4, 20)]
    ):
        m = chebyshev_size(accuracy, delta, variance)
        least = (m - 1) * accuracy**2 * delta < variance <= m * accuracy**2 * delta
        run.case(least, f"lambda = {accuracy}, delta = {delta}, variance = {variance}: {m}")


@holds(
    "bjt.equation12",
    "Lemma 10's bound, as the library computes it, is above the exact chance of a wrong sign.",
    source="BJT, (12)",
    method="exhaustive",
    scope="every exchangeable law in eighths, m <= 5",
    deep_scope="every exchangeable law in twelfths, m <= 6",
    control="the term 4 m delta may be left out",
    functions=("dnflearn.papers.sample_sizes.lemma10_bound",),
)
def equation12(run: Run) -> None:
    """Shuffling the variables keeps their sum and their mean and does not raise their dependence,
    so exchangeable laws are the worst. Such a law is that of the number of values that are -1.
    """
    parts = run.pick(8, 12)

    def chances() -> Iterator[Chance]:
        for m in range(2, run.pick(5, 6) + 1):
            for law in combinations_with_replacement(range(m + 1), parts):
                one = Fraction(sum(law), m * parts)
                both = Fraction(sum(j * (j - 1) for j in law), m * (m - 1) * parts)
                if mean := 1 - 2 * one:
                    dependence, variance = run.vary(abs(both - one**2), Fraction(0)), 1 - mean**2
                    bound = lemma10_bound(m, mean, variance, dependence)
                    run.require(bound * m * mean**2 == variance + 4 * m * dependence, "(12)")
                    wrong = Fraction(sum((m - 2 * j) * mean <= 0 for j in law), parts)
                    yield Chance(wrong, bound, f"m = {m}, the count of -1 uniform on {law}")

    bounded(run, chances())
