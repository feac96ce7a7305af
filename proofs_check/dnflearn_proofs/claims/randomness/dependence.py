"""Claim 11, and the step from it to Lemma 10."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product

import numpy as np
import sympy as sp

from dnflearn.exact.transform import fft
from dnflearn.papers.codes import span
from dnflearn_proofs.claims.fourier import coefficients, unknown
from dnflearn_proofs.claims.parity.estimates import Estimates
from dnflearn_proofs.ledger import Erratum, Run, gap, holds, refuted
from dnflearn_proofs.tools.functions import Integers, classes
from dnflearn_proofs.tools.matrices import bases, character
from dnflearn_proofs.tools.symbolic import identity, nonnegative

_SHIFT = "Add one uniform n-bit shift to every point Rp."
_WITH_SHIFT = "Sections 4 to 6 are not affected. For section 7, see bjt.figure5.blind."


def bias(weights: Sequence[int]) -> Fraction:
    """Return the bias of the distribution whose masses are proportional to the weights."""
    total, *rest = fft(weights)
    return Fraction(max(map(abs, rest)), total)


def _spike(n: int, share: Fraction) -> list[int]:
    """Return the weights of a point mass at 0, with this share, mixed with the uniform law."""
    rest = share.denominator - share.numerator
    return [rest + (share.numerator << n)] + [rest] * ((1 << n) - 1)


def _tilted(n: int, tilt: Fraction) -> list[int]:
    """Return the weights of ``(1 + tilt * chi_x0) / 2 ** n``."""
    return [tilt.denominator + tilt.numerator * character(1, x) for x in range(1 << n)]


def _joint(weights: Sequence[int], p_only: int, q_only: int, both: int) -> Integers:
    """Return the joint weights of Rp and Rq, given how many columns each uses, alone or shared."""
    points = np.arange(len(weights))
    step, same = np.array(weights)[points[:, None] ^ points], np.eye(len(points), dtype=np.int64)
    left, right, shared = (reduce(np.matmul, [step] * j, same) for j in (p_only, q_only, both))
    joint: Integers = left * shared[0] @ right
    return joint


def _dependence(joint: Integers) -> Fraction:
    total = int(joint.sum())
    exact = joint.astype(object)
    gaps = total * exact - np.outer(exact.sum(axis=1), exact.sum(axis=0))
    return Fraction(abs(gaps).max(), total**2)


@refuted(
    "bjt.claim11",
    "With lambda-biased columns, the points Rp are pairwise 4 lambda/2^n-dependent.",
    source="BJT, Claim 11",
    scope="one distribution on 5 bits; every R of 2 columns",
    erratum=Erratum(
        grade="substantive",
        printed="The dependence is at most 4 lambda/2^n.",
        fault="The proof takes (2^-n - lambda)^2 as a lower bound on a product of two masses, "
        "which needs lambda <= 2^-n.",
        witness="n = 5, D = half uniform and half a point mass at 0, so lambda = 1/2; p = 10, "
        "q = 11: the dependence is 1023/8192, above 1/16.",
        repair="The dependence is at most (lambda + 2^-n)^2, and the printed bound holds when "
        "lambda <= 2^-n.",
        survives=_WITH_SHIFT,
    ),
)
def claim11_printed(run: Run) -> None:
    weights = _spike(5, Fraction(1, 2))
    found, bound = _dependence(_joint(weights, 0, 1, 1)), 4 * bias(weights) / 32
    run.case(
        found <= bound,
        f"n = 5, D = half uniform and half a point mass at 0, so lambda = {bias(weights)}; p = 10, "
        f"q = 11: the dependence is {found}, above {bound}.",
    )


def _distributions(run: Run) -> Iterator[Sequence[int]]:
    yield from product(range(2, run.pick(5, 9)), repeat=4)
    yield from product(range(1, run.pick(3, 4)), repeat=8)
    yield from (_spike(n, Fraction(j, 32)) for n in range(1, 6) for j in range(1, 32, 3))


@holds(
    "bjt.claim11.repaired",
    "The dependence is at most (lambda + 2^-n)^2, and at most 4 lambda/2^n if lambda <= 2^-n.",
    source="BJT, Claim 11",
    method="exhaustive",
    scope="392 distributions, n <= 5; every R, p, q, a and b; k <= 3",
    deep_scope="9,017 distributions, n <= 5; every R, p, q, a and b; k <= 3",
    control="the bound 4 lambda/2^n holds for every lambda",
    remark="The variables run to X_(2^k - 1), not X_(2^(k-1)). In the proof, Pr[Rp = a] is an "
    "average of masses D(alpha), not one of them.",
)
def claim11_repaired(run: Run) -> None:
    """The distributions are all those with small integer weights at n = 2 and 3, and mixtures of a
    point mass with the uniform law. No dependence exceeds 1/4, so a larger bound is not a case.
    """
    shapes = (0, 1, 1), (0, 2, 1), (0, 1, 2), (1, 1, 1), (1, 1, 0)
    for weights in _distributions(run):
        small, mass = bias(weights), Fraction(1, len(weights))
        bound = 4 * small * mass if small <= run.vary(mass, Fraction(1)) else (small + mass) ** 2
        for shape in shapes if 4 * bound < 1 else ():
            found = _dependence(_joint(weights, *shape))
            run.case(found <= bound, f"n = {len(weights).bit_length() - 1}, lambda = {small}")


@holds(
    "bjt.claim11.algebra",
    "Products of two masses within lambda <= 2^-n of 2^-n differ by at most 4 lambda/2^n.",
    source="BJT, proof of Claim 11",
    method="symbolic",
    scope="every n, lambda <= 2^-n and masses",
    control="the premise lambda <= 2^-n is not needed",
)
def claim11_algebra(run: Run) -> None:
    mass, small = sp.symbols("u lambda", positive=True)
    s, t = sp.symbols("s t", nonnegative=True)
    low, high = mass - small, mass + small
    above = (low + s) * (low + t) - low**2
    nonnegative(run, above, "the lower end", sp.Mul(low, s + t) + s * t, run.vary([low], []))
    x, y = sp.symbols("x y", nonnegative=True)
    nonnegative(
        run,
        high**2 - x * y,
        "the upper end",
        high * (high - x) + x * (high - y),
        [high - x, high - y],
    )
    identity(run, high**2 - low**2, 4 * small * mass, "the difference")


@gap(
    "bjt.claim11.signs",
    "If the points Rp are pairwise delta-dependent, so are the signs f(Rp) chi_a(Rp).",
    source="BJT, section 7, before Claim 11",
    scope="one distribution on 5 bits; every R of 2 columns",
    erratum=Erratum(
        grade="substantive",
        printed="The points Rp are pairwise 4 lambda/2^n-dependent, so the analysis of 4.2 holds "
        "if that is at most 1/(2m), and a small constant lambda suffices.",
        fault="Lemma 10 needs the dependence of the signs, not of the n-bit points, and a sign "
        "collects that of up to 4^n pairs of points.",
        witness="n = 5, D(x) = (1 + (-1)^x0/32)/32, f = x0, a = 0, p = 10, q = 11: the points meet "
        "Claim 11's bound of 1/256, but the signs have dependence 1023/131072.",
        repair=f"{_SHIFT} The mean over all 2^k points then has variance at most 2^-k + lambda, so "
        "lambda must shrink like 2^-k, as it does in Figure 5.",
        survives=_WITH_SHIFT,
    ),
)
def signs_printed(run: Run) -> None:
    weights = _tilted(5, Fraction(1, 32))
    joint, bound = _joint(weights, 0, 1, 1), 4 * bias(weights) / 32
    run.require(_dependence(joint) <= bound, "Claim 11 holds here")
    found = _dependence(joint.reshape(16, 2, 16, 2).sum(axis=(0, 2)))
    run.case(
        found <= bound,
        "n = 5, D(x) = (1 + (-1)^x0/32)/32, f = x0, a = 0, p = 10, q = 11: the points meet "
        f"Claim 11's bound of {bound}, but the signs have dependence {found}.",
    )


def _span_weights(weights: Sequence[int], k: int) -> list[int]:
    """Return the weight of each span, in the order of `bases`, for k independent columns."""
    spans = Counter({frozenset([0]): 1})
    for _ in range(k):
        grown: Counter[frozenset[int]] = Counter()
        for (space, weight), (x, more) in product(spans.items(), enumerate(weights)):
            grown[space | {x ^ y for y in space}] += weight * more
        spans = grown
    return [spans[frozenset(span(basis))] for basis in bases(len(weights).bit_length() - 1)]


@holds(
    "bjt.claim11.signs.repaired",
    "With lambda-biased columns and a uniform shift, the estimate has variance <= 2^-k + lambda.",
    source="BJT, section 7, repaired",
    method="exhaustive",
    scope="every function, R and shift, n <= 4; k <= 4; 8 distributions",
    control="the variance is at most 2^-k",
)
def signs_repaired(run: Run) -> None:
    """The variance is the sum of the other squared coefficients, each times the chance that its
    frequency shares the bucket, which is at most ((1 + lambda)/2)^k. Here it is computed from the
    sums themselves. The distributions tilt one variable, or put extra mass on 0.
    """
    shares = [Fraction(1, 2**j) for j in (1, 2, 4, 6)]
    for n in range(1, 5):
        group, errors = classes(n, "shift", "negate"), []
        for g in group:
            totals = Estimates(g.values, n).totals
            errors.append(((totals - sum(g.values)) ** 2).sum(axis=1))
        for k, family, share in product(range(1, 5), (_spike, _tilted), shares):
            weights = family(n, share)
            found = np.array(errors) @ np.array(_span_weights(weights, k))
            bound = (Fraction(1, 2**k) + run.vary(1, 0) * share) * (sum(weights) ** k << 3 * n)
            run.require(
                bias(weights) == share and sum(weights) ** k << 3 * n < 1 << 62,
                "the bias, and no overflow",
            )
            if share + Fraction(1, 2**k) < 1:
                worst, where = group[int(found.argmax())], f"k = {k}, lambda = {share}"
                run.case(int(found.max()) <= bound, f"{worst}, {where}", 1 << (1 << n))


@gap(
    "bjt.biased_mean",
    "Under a lambda-biased R, the samples f(Rp) chi_a(Rp) all have the coefficient as their mean.",
    source="BJT, section 7, where Lemma 10 is applied",
    scope="x0 & x1; every R of 2 columns",
    erratum=Erratum(
        grade="substantive",
        printed="With Lemma 10 in place of Lemma 2, the analysis of 4.2 holds under a biased R.",
        fault="That analysis takes the coefficient as every sample's mean, and Lemma 10 needs "
        "them to share one. The text does not state this for a biased R, but relies on it.",
        witness="x0 & x1, a = 0, D(x) = (1 + (-1)^x0/4)/4: the coefficient is 1/2, and the samples "
        "at p = 10 and p = 11 have means 5/8 and 17/32.",
        repair=f"{_SHIFT} Each point is then uniform, whatever R is.",
        survives=_WITH_SHIFT,
    ),
)
def biased_mean_printed(run: Run) -> None:
    f, joint = np.array([1, 1, 1, -1]), _joint(_tilted(2, Fraction(1, 4)), 0, 1, 1)
    first, second = (Fraction(int(joint.sum(axis) @ f), int(joint.sum())) for axis in (1, 0))
    coefficient = Fraction(int(f.sum()), 4)
    run.case(
        first == second == coefficient,
        f"x0 & x1, a = 0, D(x) = (1 + (-1)^x0/4)/4: the coefficient is {coefficient}, and the "
        f"samples at p = 10 and p = 11 have means {first} and {second}.",
    )


@holds(
    "bjt.biased_mean.repaired",
    "With a uniform shift u, each sample f(u + Rp) chi_a(u + Rp) has the coefficient as its mean.",
    source="BJT, section 7, repaired",
    method="symbolic",
    scope="every real function, a and distribution of Rp, n <= 3",
    deep_scope="every real function, a and distribution of Rp, n <= 4",
    control="a shift of all the variables but one is enough",
)
def biased_mean_repaired(run: Run) -> None:
    for n in range(1, run.pick(3, 4) + 1):
        f, masses, shifts = unknown("f", n), unknown("D", n), range(1 << n - run.vary(0, 1))
        for a, coefficient in enumerate(coefficients(f)):
            pairs = product(enumerate(masses), shifts)
            total = sp.Add(*(character(a, x ^ u) * mass * f[x ^ u] for (x, mass), u in pairs))
            identity(run, total / len(shifts), coefficient * sp.Add(*masses), f"n = {n}, a = {a}")
