"""The thresholds at which Khardon's learners run Kushilevitz-Mansour.

Throughout, f is the +1/-1 form ``1 - 2F`` of a 0/1 formula F, so its squared errors are four
times those of F. Of a squared error epsilon, the sparse approximation may take a half, the
coefficients under the threshold three eighths, and the estimates of the others an eighth.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

from dnflearn.base.rigorous import ceil_log2
from dnflearn.papers.sample_sizes import ceil_scaled_log


class Plan(NamedTuple):
    """Find each coefficient that reaches ``theta``, and estimate them to a squared error."""

    theta: Fraction
    squared_error: Fraction

    def sample_size(self, found: int, delta: Fraction) -> int:
        """Return the points that bring ``found`` estimates, together, under ``squared_error``.

        It is Hoeffding's size at ``sqrt(squared_error / found)`` and ``delta / found``.
        """
        return ceil_scaled_log(2 * found / self.squared_error, 2 * found / delta)


def sparse_approximation(n: int, t: int, epsilon: Fraction) -> Plan:
    """Theorem 1: the t coefficients of the approximation may be missed at ``theta ** 2`` each."""
    least_square = math.ceil(8 * min(t, 1 << n) / (3 * epsilon))
    return Plan(Fraction(1, math.isqrt(least_square - 1) + 1), epsilon / 8)


def exactly_sparse(n: int, t: int) -> Plan:
    """Lemma 1: t errors below 1/t cannot change the sign of +1 or -1."""
    theta = Fraction(1, min(t, 1 << n))
    return Plan(theta, theta**2)


def sparsity(conjunctions: int, width: int) -> int:
    """Lemma 2: the most coefficients in a constant plus a signed sum of short conjunctions."""
    return (conjunctions << width) - conjunctions + 1


def disjoint_width(m: int, epsilon: Fraction) -> int:
    """Theorem 2: keep the terms of this width or less, which are shorter than log2(8m/epsilon)."""
    return ceil_log2(8 * m / epsilon) - 1


def signed_sum_width(conjunctions: int, epsilon: Fraction) -> int:
    """Theorem 4, repaired: for N conjunctions that may overlap, log2(8 N^2 / epsilon)."""
    return disjoint_width(conjunctions**2, epsilon)


def conjunction_sum(n: int, conjunctions: int, width: int, epsilon: Fraction) -> Plan:
    """Theorems 2 and 4: Theorem 1 on the conjunctions kept, unless their norm allows more.

    The magnitudes of f's coefficients add up to at most ``2 * conjunctions + 1``, so the squares of
    those under theta add up to at most theta times that.
    """
    plan = sparse_approximation(n, sparsity(conjunctions, width), epsilon)
    by_norm = 7 * epsilon / (8 * (2 * conjunctions + 1))
    return plan._replace(theta=max(plan.theta, by_norm))


def disjoint(n: int, m: int, epsilon: Fraction) -> Plan:
    """Theorem 2: a disjoint DNF is the sum of its m terms."""
    return conjunction_sum(n, m, disjoint_width(m, epsilon), epsilon)


def exactly_disjoint(n: int, m: int, width: int) -> Plan:
    """Theorem 3: at most ``2 ** width`` terms of that width can be disjoint."""
    return exactly_sparse(n, sparsity(min(m, 2**width), width))


def few_terms(n: int, m: int, epsilon: Fraction) -> Plan:
    """Theorem 4: by inclusion and exclusion, m terms are a signed sum of ``2 ** m - 1``."""
    conjunctions = 2**m - 1
    return conjunction_sum(n, conjunctions, signed_sum_width(conjunctions, epsilon), epsilon)
